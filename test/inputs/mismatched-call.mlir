func.func private @mm(%a: tensor<4x?xf32>, %b: tensor<?x3xf32>, %c: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<4x?xf32>, tensor<?x3xf32>) outs(%c : tensor<4x3xf32>) -> tensor<4x3xf32>
  return %0 : tensor<4x3xf32>
}
func.func @main(%a: tensor<4x8xf32>, %b: tensor<7x3xf32>, %c: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %x = tensor.cast %a : tensor<4x8xf32> to tensor<4x?xf32>
  %y = tensor.cast %b : tensor<7x3xf32> to tensor<?x3xf32>
  %0 = call @mm(%x, %y, %c) : (tensor<4x?xf32>, tensor<?x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %1 = call @mm(%x, %y, %0) : (tensor<4x?xf32>, tensor<?x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return %1 : tensor<4x3xf32>
}
