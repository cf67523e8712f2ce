func.func @histogram(%samples: memref<12xi16>, %bins: memref<8xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 12 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %width = arith.constant 10 : i32
  %count = arith.constant 8 : i32
  %dropped = scf.for %i = %c0 to %n step %c1 iter_args(%outside = %zero) -> i32 {
    %sample = memref.load %samples[%i] : memref<12xi16>
    %wide = arith.extsi %sample : i16 to i32
    %bin = arith.floordivsi %wide, %width : i32
    %inside = arith.cmpi ult, %bin, %count : i32
    %next = scf.if %inside -> i32 {
      %at = arith.index_cast %bin : i32 to index
      %old = memref.load %bins[%at] : memref<8xi32>
      %new = arith.addi %old, %one : i32
      memref.store %new, %bins[%at] : memref<8xi32>
      scf.yield %outside : i32
    } else {
      %more = arith.addi %outside, %one : i32
      scf.yield %more : i32
    }
    scf.yield %next : i32
  }
  return %dropped : i32
}
