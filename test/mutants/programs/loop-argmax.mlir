func.func @argmax(%scores: memref<?xf32>) -> (index, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %scores, %c0 : memref<?xf32>
  %first = memref.load %scores[%c0] : memref<?xf32>
  %best:2 = scf.for %i = %c1 to %n step %c1 iter_args(%at = %c0, %most = %first) -> (index, f32) {
    %v = memref.load %scores[%i] : memref<?xf32>
    %better = arith.cmpf ogt, %v, %most : f32
    %new_at = arith.select %better, %i, %at : index
    %new_most = arith.select %better, %v, %most : f32
    scf.yield %new_at, %new_most : index, f32
  }
  %lead = arith.subf %best#1, %first : f32
  return %best#0, %lead : index, f32
}
