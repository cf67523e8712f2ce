// y = table[index] for a table of four numbers. In PyTorch, index -1 is the last of them.
func.func @pick(%table: tensor<1x4x1xf32>, %index: tensor<1x2xi32>) -> tensor<1x2x1xf32> {
  %cells = tosa.gather %table, %index : (tensor<1x4x1xf32>, tensor<1x2xi32>) -> tensor<1x2x1xf32>
  %y = tosa.abs %cells : (tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %y : tensor<1x2x1xf32>
}
