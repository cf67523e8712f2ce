// y = table[index], with 4 added to an index that is negative.
func.func @pick(%table: tensor<1x4x1xf32>, %index: tensor<1x2xi32>) -> tensor<1x2x1xf32> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
  %size = "tosa.const"() <{values = dense<4> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
  %negative = tosa.greater %zero, %index : (tensor<1x1xi32>, tensor<1x2xi32>) -> tensor<1x2xi1>
  %from_end = tosa.add %index, %size : (tensor<1x2xi32>, tensor<1x1xi32>) -> tensor<1x2xi32>
  %wrapped = tosa.select %negative, %from_end, %index : (tensor<1x2xi1>, tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<1x2xi32>
  %cells = tosa.gather %table, %wrapped : (tensor<1x4x1xf32>, tensor<1x2xi32>) -> tensor<1x2x1xf32>
  %y = tosa.abs %cells : (tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %y : tensor<1x2x1xf32>
}
