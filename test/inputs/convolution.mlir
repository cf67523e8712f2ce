func.func @features(%image: tensor<1x8x8x3xf32>, %filter: tensor<4x3x3x3xf32>, %bias: tensor<4xf32>) -> tensor<2x64xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %conv = tosa.conv2d %image, %filter, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x8x8x3xf32>, tensor<4x3x3x3xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x8x4xf32>
  %act = tosa.erf %conv : (tensor<1x8x8x4xf32>) -> tensor<1x8x8x4xf32>
  %pool = tosa.max_pool2d %act {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x8x8x4xf32>) -> tensor<1x4x4x4xf32>
  %shape = tosa.const_shape {values = dense<[1, 64]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.reshape %pool, %shape : (tensor<1x4x4x4xf32>, !tosa.shape<2>) -> tensor<1x64xf32>
  %twice = tosa.concat %flat, %flat {axis = 0 : i32} : (tensor<1x64xf32>, tensor<1x64xf32>) -> tensor<2x64xf32>
  return %twice : tensor<2x64xf32>
}
