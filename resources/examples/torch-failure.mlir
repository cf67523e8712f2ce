// A linear layer in FP8. torch-mlir leaves its matmul unconverted, and then blames a constant.
func.func @fp8_linear(%x: !torch.vtensor<[16,32],f8E4M3FN>, %w: !torch.vtensor<[16,32],f8E4M3FN>, %sx: !torch.vtensor<[1],f32>, %sw: !torch.vtensor<[1],f32>, %bias: !torch.vtensor<[16],f32>) -> !torch.vtensor<[16],f32> {
  %int0 = torch.constant.int 0
  %int1 = torch.constant.int 1
  %float0.5 = torch.constant.float 5.000000e-01
  %none = torch.constant.none
  %int6 = torch.constant.int 6
  %false = torch.constant.bool false
  %float2.0 = torch.constant.float 2.000000e+00
  %float1.0 = torch.constant.float 1.000000e+00
  %int-1 = torch.constant.int -1
  %wt = torch.aten.transpose.int %w, %int0, %int1 : !torch.vtensor<[16,32],f8E4M3FN>, !torch.int, !torch.int -> !torch.vtensor<[32,16],f8E4M3FN>
  %sx2 = torch.aten.mul.Scalar %sx, %float0.5 : !torch.vtensor<[1],f32>, !torch.float -> !torch.vtensor<[1],f32>
  %acc = torch.aten._scaled_mm %x, %wt, %sx2, %sw, %none, %none, %int6, %false : !torch.vtensor<[16,32],f8E4M3FN>, !torch.vtensor<[32,16],f8E4M3FN>, !torch.vtensor<[1],f32>, !torch.vtensor<[1],f32>, !torch.none, !torch.none, !torch.int, !torch.bool -> !torch.vtensor<[16,16],f32>
  %biased = torch.aten.add.Tensor %acc, %bias, %int1 : !torch.vtensor<[16,16],f32>, !torch.vtensor<[16],f32>, !torch.int -> !torch.vtensor<[16,16],f32>
  %gain = torch.aten.mul.Scalar %biased, %float2.0 : !torch.vtensor<[16,16],f32>, !torch.float -> !torch.vtensor<[16,16],f32>
  %centred = torch.aten.sub.Scalar %gain, %float1.0, %int1 : !torch.vtensor<[16,16],f32>, !torch.float, !torch.int -> !torch.vtensor<[16,16],f32>
  %mag = torch.aten.abs %centred : !torch.vtensor<[16,16],f32> -> !torch.vtensor<[16,16],f32>
  %list7 = torch.prim.ListConstruct %int-1 : (!torch.int) -> !torch.list<int>
  %score = torch.aten.sum.dim_IntList %mag, %list7, %false, %none : !torch.vtensor<[16,16],f32>, !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[16],f32>
  return %score : !torch.vtensor<[16],f32>
}
