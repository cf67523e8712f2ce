#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @rms_norm(%x: memref<5x5xf32>, %out: memref<5x5xf32>) {
  %zero = arith.constant 0.0 : f32
  %count = arith.constant 5.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %squares = memref.alloc() : memref<5xf32>
  linalg.fill ins(%zero : f32) outs(%squares : memref<5xf32>)
  linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]} ins(%x : memref<5x5xf32>) outs(%squares : memref<5xf32>) {
  ^bb0(%v: f32, %acc: f32):
    %p = arith.mulf %v, %v : f32
    %s = arith.addf %acc, %p : f32
    linalg.yield %s : f32
  }
  linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]} ins(%x, %squares : memref<5x5xf32>, memref<5xf32>) outs(%out : memref<5x5xf32>) {
  ^bb0(%v: f32, %sum: f32, %unused: f32):
    %mean = arith.divf %sum, %count : f32
    %safe = arith.addf %mean, %epsilon : f32
    %root = math.sqrt %safe : f32
    %q = arith.divf %v, %root : f32
    linalg.yield %q : f32
  }
  memref.dealloc %squares : memref<5xf32>
  return
}
