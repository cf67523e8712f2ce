func.func @bucket(%x: !torch.vtensor<[2],si32>, %width: !torch.vtensor<[2],si32>) -> !torch.vtensor<[2],si32> {
  %floor = torch.constant.str "floor"
  %r = torch.aten.div.Tensor_mode %x, %width, %floor : !torch.vtensor<[2],si32>, !torch.vtensor<[2],si32>, !torch.str -> !torch.vtensor<[2],si32>
  return %r : !torch.vtensor<[2],si32>
}
