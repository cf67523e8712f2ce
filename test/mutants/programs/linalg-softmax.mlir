#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @softmax(%x: tensor<?x?xf16>) -> tensor<?x?xf16> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f16
  %least = arith.constant 0xFC00 : f16
  %rows = tensor.dim %x, %c0 : tensor<?x?xf16>
  %e = tensor.empty(%rows) : tensor<?xf16>
  %lowest = linalg.fill ins(%least : f16) outs(%e : tensor<?xf16>) -> tensor<?xf16>
  %max = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]} ins(%x : tensor<?x?xf16>) outs(%lowest : tensor<?xf16>) {
  ^bb0(%v: f16, %m: f16):
    %larger = arith.maximumf %v, %m : f16
    linalg.yield %larger : f16
  } -> tensor<?xf16>
  %exp = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]} ins(%max : tensor<?xf16>) outs(%x : tensor<?x?xf16>) {
  ^bb0(%m: f16, %v: f16):
    %d = arith.subf %v, %m : f16
    %p = math.exp %d : f16
    linalg.yield %p : f16
  } -> tensor<?x?xf16>
  %zeros = linalg.fill ins(%zero : f16) outs(%e : tensor<?xf16>) -> tensor<?xf16>
  %sum = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]} ins(%exp : tensor<?x?xf16>) outs(%zeros : tensor<?xf16>) {
  ^bb0(%v: f16, %acc: f16):
    %s = arith.addf %v, %acc : f16
    linalg.yield %s : f16
  } -> tensor<?xf16>
  %out = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]} ins(%sum : tensor<?xf16>) outs(%exp : tensor<?x?xf16>) {
  ^bb0(%total: f16, %v: f16):
    %q = arith.divf %v, %total : f16
    linalg.yield %q : f16
  } -> tensor<?x?xf16>
  return %out : tensor<?x?xf16>
}
