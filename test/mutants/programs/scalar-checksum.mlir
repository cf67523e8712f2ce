func.func @checksum(%state: i32, %byte: i8, %count: i16) -> (i32, f64) {
  %mask = arith.constant 255 : i32
  %eight = arith.constant 8 : i32
  %magic = arith.constant 4660 : i32
  %three = arith.constant 3 : i16
  %b = arith.extui %byte : i8 to i32
  %mixed = arith.xori %state, %b : i32
  %low = arith.andi %mixed, %mask : i32
  %top = arith.shrui %mixed, %eight : i32
  %is_marker = arith.cmpi eq, %top, %magic : i32
  %joined = arith.ori %top, %low : i32
  %next = arith.select %is_marker, %low, %joined : i32
  %size = math.absi %count : i16
  %groups = arith.floordivsi %count, %three : i16
  %left = arith.subi %size, %groups : i16
  %f = arith.sitofp %left : i16 to f64
  return %next, %f : i32, f64
}
