func.func @net0(%x0: tensor<1x64x128xf32>, %w: tensor<1x128x128xf32>, %mask: tensor<1x1x128xi1>, %fill: tensor<1x1x1xf32>) -> tensor<1x64x128xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %dot0 = tosa.matmul %x0, %w, %zero, %zero : (tensor<1x64x128xf32>, tensor<1x128x128xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x64x128xf32>
  %kept0 = tosa.select %mask, %dot0, %fill : (tensor<1x1x128xi1>, tensor<1x64x128xf32>, tensor<1x1x1xf32>) -> tensor<1x64x128xf32>
  %max0 = tosa.reduce_max %kept0 {axis = 2 : i32} : (tensor<1x64x128xf32>) -> tensor<1x64x1xf32>
  %sub0 = tosa.sub %kept0, %max0 : (tensor<1x64x128xf32>, tensor<1x64x1xf32>) -> tensor<1x64x128xf32>
  %exp0 = tosa.exp %sub0 : (tensor<1x64x128xf32>) -> tensor<1x64x128xf32>
  %sum0 = tosa.reduce_sum %exp0 {axis = 2 : i32} : (tensor<1x64x128xf32>) -> tensor<1x64x1xf32>
  %inv0 = tosa.reciprocal %sum0 : (tensor<1x64x1xf32>) -> tensor<1x64x1xf32>
  %soft0 = tosa.mul %exp0, %inv0, %shift : (tensor<1x64x128xf32>, tensor<1x64x1xf32>, tensor<1xi8>) -> tensor<1x64x128xf32>
  %act0 = tosa.tanh %soft0 : (tensor<1x64x128xf32>) -> tensor<1x64x128xf32>
  %x1 = tosa.add %act0, %x0 : (tensor<1x64x128xf32>, tensor<1x64x128xf32>) -> tensor<1x64x128xf32>
  %dot1 = tosa.matmul %x1, %w, %zero, %zero : (tensor<1x64x128xf32>, tensor<1x128x128xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x64x128xf32>
  %kept1 = tosa.select %mask, %dot1, %fill : (tensor<1x1x128xi1>, tensor<1x64x128xf32>, tensor<1x1x1xf32>) -> tensor<1x64x128xf32>
  %max1 = tosa.reduce_max %kept1 {axis = 2 : i32} : (tensor<1x64x128xf32>) -> tensor<1x64x1xf32>
  %sub1 = tosa.sub %kept1, %max1 : (tensor<1x64x128xf32>, tensor<1x64x1xf32>) -> tensor<1x64x128xf32>
  %exp1 = tosa.exp %sub1 : (tensor<1x64x128xf32>) -> tensor<1x64x128xf32>
  %sum1 = tosa.reduce_sum %exp1 {axis = 2 : i32} : (tensor<1x64x128xf32>) -> tensor<1x64x1xf32>
  %inv1 = tosa.reciprocal %sum1 : (tensor<1x64x1xf32>) -> tensor<1x64x1xf32>
  %soft1 = tosa.mul %exp1, %inv1, %shift : (tensor<1x64x128xf32>, tensor<1x64x1xf32>, tensor<1xi8>) -> tensor<1x64x128xf32>
  %act1 = tosa.tanh %soft1 : (tensor<1x64x128xf32>) -> tensor<1x64x128xf32>
  %x2 = tosa.add %act1, %x1 : (tensor<1x64x128xf32>, tensor<1x64x128xf32>) -> tensor<1x64x128xf32>
  return %x2 : tensor<1x64x128xf32>
}
