func.func @tile(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>, %c: tensor<4x4xf32>) -> (tensor<4x4xf32>, f32) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<4x4xf32>
  %leak = arith.constant dense<0.125> : vector<4x4xf32>
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true]} : tensor<4x4xf32>, vector<4x4xf32>
  %y = vector.transfer_read %b[%c0, %c0], %pad {in_bounds = [true, true]} : tensor<4x4xf32>, vector<4x4xf32>
  %z = vector.transfer_read %c[%c0, %c0], %pad {in_bounds = [true, true]} : tensor<4x4xf32>, vector<4x4xf32>
  %p = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %x, %y, %z : vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>
  %negative = arith.cmpf olt, %p, %zeros : vector<4x4xf32>
  %small = arith.mulf %p, %leak : vector<4x4xf32>
  %act = arith.select %negative, %small, %p : vector<4x4xi1>, vector<4x4xf32>
  %out = vector.transfer_write %act, %c[%c0, %c0] {in_bounds = [true, true]} : vector<4x4xf32>, tensor<4x4xf32>
  %corner = vector.extract %act[3, 1] : f32 from vector<4x4xf32>
  return %out, %corner : tensor<4x4xf32>, f32
}
