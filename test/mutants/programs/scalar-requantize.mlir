func.func @requantize(%acc: i32, %multiplier: i16, %zero_point: i8) -> i8 {
  %shift = arith.constant 15 : i64
  %half = arith.constant 16384 : i64
  %low = arith.constant -128 : i32
  %high = arith.constant 127 : i32
  %a = arith.extsi %acc : i32 to i64
  %m = arith.extsi %multiplier : i16 to i64
  %product = arith.muli %a, %m : i64
  %nudged = arith.addi %product, %half : i64
  %scaled = arith.shrsi %nudged, %shift : i64
  %narrow = arith.trunci %scaled : i64 to i32
  %zp = arith.extsi %zero_point : i8 to i32
  %moved = arith.addi %narrow, %zp : i32
  %above = arith.maxsi %moved, %low : i32
  %clamped = arith.minsi %above, %high : i32
  %r = arith.trunci %clamped : i32 to i8
  return %r : i8
}
