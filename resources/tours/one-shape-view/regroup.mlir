// y = relu(x).view(3, 4, 5), for any x of rank 3 that has 60 elements.
func.func @regroup(%x: !torch.vtensor<[?,?,?],f32>) -> !torch.vtensor<[3,4,5],f32> {
  %int3 = torch.constant.int 3
  %int4 = torch.constant.int 4
  %int5 = torch.constant.int 5
  %act = torch.aten.relu %x : !torch.vtensor<[?,?,?],f32> -> !torch.vtensor<[?,?,?],f32>
  %shape = torch.prim.ListConstruct %int3, %int4, %int5 : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %grid = torch.aten.view %act, %shape : !torch.vtensor<[?,?,?],f32>, !torch.list<int> -> !torch.vtensor<[3,4,5],f32>
  return %grid : !torch.vtensor<[3,4,5],f32>
}
