// Averages each pixel with its two neighbours to the right.
func.func @blur(%image: memref<32x34xf32>, %result: memref<32x32xf32>) {
  %zero = arith.constant 0.0 : f32
  %three = arith.constant 3.0 : f32
  affine.for %row = 0 to 32 {
    affine.for %column = 0 to 32 {
      %sum = affine.for %offset = 0 to 3 iter_args(%partial = %zero) -> f32 {
        %pixel = affine.load %image[%row, %column + %offset] : memref<32x34xf32>
        %next = arith.addf %partial, %pixel : f32
        affine.yield %next : f32
      }
      %mean = arith.divf %sum, %three : f32
      affine.store %mean, %result[%row, %column] : memref<32x32xf32>
    }
  }
  return
}
