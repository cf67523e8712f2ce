func.func @dot(%a: memref<?xf32>, %b: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %pad = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %la = memref.dim %a, %c0 : memref<?xf32>
  %lb = memref.dim %b, %c0 : memref<?xf32>
  %n = arith.minsi %la, %lb : index
  %sums = scf.for %i = %c0 to %n step %c4 iter_args(%acc = %zeros) -> vector<4xf32> {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<4xi1>
    %x = vector.transfer_read %a[%i], %pad, %mask : memref<?xf32>, vector<4xf32>
    %y = vector.transfer_read %b[%i], %pad, %mask : memref<?xf32>, vector<4xf32>
    %d = arith.subf %x, %y : vector<4xf32>
    %next = vector.fma %d, %x, %acc : vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  %sum = vector.reduction <add>, %sums : vector<4xf32> into f32
  %root = math.sqrt %sum : f32
  return %root : f32
}
