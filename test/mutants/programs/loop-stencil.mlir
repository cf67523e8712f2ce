func.func @stencil(%in: memref<8x8xf32>, %out: memref<8x8xf32>) {
  %weight = arith.constant 0.25 : f32
  affine.for %i = 1 to 7 {
    affine.for %j = 1 to 7 {
      %up = affine.load %in[%i - 1, %j] : memref<8x8xf32>
      %down = affine.load %in[%i + 1, %j] : memref<8x8xf32>
      %left = affine.load %in[%i, %j - 1] : memref<8x8xf32>
      %vertical = arith.subf %up, %down : f32
      %size = math.absf %vertical : f32
      %sum = arith.addf %size, %left : f32
      %scaled = arith.mulf %sum, %weight : f32
      affine.store %scaled, %out[%i, %j] : memref<8x8xf32>
    }
  }
  return
}
