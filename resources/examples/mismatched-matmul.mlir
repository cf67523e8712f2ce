// A dense layer whose weights were saved transposed: 10x16, where 16x10 is needed.
// The cast to dynamic sizes hides that from the verifier, until a pass folds the cast away.
func.func @dense(%x: tensor<4x16xf32>, %weights: tensor<10x16xf32>) -> tensor<4x10xf32> {
  %zero = arith.constant 0.0 : f32
  %w = tensor.cast %weights : tensor<10x16xf32> to tensor<?x?xf32>
  %empty = tensor.empty() : tensor<4x10xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x10xf32>) -> tensor<4x10xf32>
  %y = linalg.matmul ins(%x, %w : tensor<4x16xf32>, tensor<?x?xf32>) outs(%init : tensor<4x10xf32>) -> tensor<4x10xf32>
  %out = linalg.tanh ins(%y : tensor<4x10xf32>) outs(%empty : tensor<4x10xf32>) -> tensor<4x10xf32>
  return %out : tensor<4x10xf32>
}
