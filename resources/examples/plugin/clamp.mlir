// Keeps each element between the bounds of its column.
func.func @clamp(%x: tensor<2x3xi32>, %low: tensor<1x3xi32>, %high: tensor<1x3xi32>) -> tensor<2x3xi32> {
  %capped = tosa.minimum %x, %high : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %result = tosa.maximum %capped, %low : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}
