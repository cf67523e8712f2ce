#eighth = loc(callsite("torch/nn/functional.py":1500:0 at "project/net.py":8:0))
#ninth = loc("project/net.py":9:0)
func.func @forward(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32> loc(#eighth)
  %1 = tosa.exp %0 : (tensor<4xf32>) -> tensor<4xf32> loc(#eighth)
  %2 = tosa.add %1, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc(#ninth)
  return %2 : tensor<4xf32>
}
