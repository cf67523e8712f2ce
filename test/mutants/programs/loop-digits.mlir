// The sum of a number's decimal digits, and how many there are.
func.func private @digit(%n: i32) -> i32 {
  %ten = arith.constant 10 : i32
  %rest = arith.remsi %n, %ten : i32
  %d = math.absi %rest : i32
  return %d : i32
}
func.func @digits(%n: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %base = arith.constant 10 : i32
  %r:3 = scf.while (%left = %n, %sum = %zero, %count = %zero) : (i32, i32, i32) -> (i32, i32, i32) {
    %more = arith.cmpi ne, %left, %zero : i32
    scf.condition(%more) %left, %sum, %count : i32, i32, i32
  } do {
  ^bb0(%value: i32, %total: i32, %seen: i32):
    %d = func.call @digit(%value) : (i32) -> i32
    %new_total = arith.addi %total, %d : i32
    %new_seen = arith.addi %seen, %one : i32
    %shorter = arith.divsi %value, %base : i32
    scf.yield %shorter, %new_total, %new_seen : i32, i32, i32
  }
  return %r#1, %r#2 : i32, i32
}
