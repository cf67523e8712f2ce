// Meant as y = (2 * x)[0:2, 0:2], lowered with casts and an insert where a slice was due.
func.func @crop(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %buffer = tensor.empty() : tensor<2x3xf32>
  %twice = linalg.add ins(%x, %x : tensor<2x3xf32>, tensor<2x3xf32>) outs(%buffer : tensor<2x3xf32>) -> tensor<2x3xf32>
  %loose = tensor.cast %twice : tensor<2x3xf32> to tensor<2x?xf32>
  %as_window = tensor.cast %loose : tensor<2x?xf32> to tensor<2x2xf32>
  %window = tensor.empty() : tensor<2x2xf32>
  %cropped = tensor.insert_slice %as_window into %window[0, 0] [2, 2] [1, 1] : tensor<2x2xf32> into tensor<2x2xf32>
  %y = tensor.cast %cropped : tensor<2x2xf32> to tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
