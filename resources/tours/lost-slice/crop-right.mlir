// y = (2 * x)[0:2, 0:2], with the slice that it needs.
func.func @crop(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %buffer = tensor.empty() : tensor<2x3xf32>
  %twice = linalg.add ins(%x, %x : tensor<2x3xf32>, tensor<2x3xf32>) outs(%buffer : tensor<2x3xf32>) -> tensor<2x3xf32>
  %cropped = tensor.extract_slice %twice[0, 0] [2, 2] [1, 1] : tensor<2x3xf32> to tensor<2x2xf32>
  %y = tensor.cast %cropped : tensor<2x2xf32> to tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
