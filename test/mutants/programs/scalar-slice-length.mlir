// The length and the start of a Python slice with a positive step.
func.func @slice(%size: i32, %start: i32, %stop: i32, %step: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %from_end = arith.cmpi slt, %start, %zero : i32
  %wrapped = arith.addi %start, %size : i32
  %first = arith.select %from_end, %wrapped, %start : i32
  %begin = arith.maxsi %first, %zero : i32
  %end = arith.minsi %stop, %size : i32
  %span = arith.subi %end, %begin : i32
  %stride = arith.maxsi %step, %one : i32
  %count = arith.ceildivsi %span, %stride : i32
  %rest = arith.remsi %begin, %stride : i32
  return %count, %rest : i32, i32
}
