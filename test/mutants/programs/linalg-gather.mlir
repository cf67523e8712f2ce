// Rows of a table by indices that may count from its end, dequantized.
func.func @gather(%table: tensor<7x3xi8>, %ids: tensor<6xi64>, %scale: f32) -> tensor<4x3xf32> {
  %zero = arith.constant 0 : i64
  %size = arith.constant 7 : i64
  %offset = arith.constant 3 : i32
  %some = tensor.extract_slice %ids[1] [4] [1] : tensor<6xi64> to tensor<4xi64>
  %e = tensor.empty() : tensor<4x3xf32>
  %out = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%some : tensor<4xi64>) outs(%e : tensor<4x3xf32>) {
  ^bb0(%id: i64, %unused: f32):
    %negative = arith.cmpi slt, %id, %zero : i64
    %wrapped = arith.addi %id, %size : i64
    %chosen = arith.select %negative, %wrapped, %id : i64
    %row = arith.index_cast %chosen : i64 to index
    %column = linalg.index 1 : index
    %q = tensor.extract %table[%row, %column] : tensor<7x3xi8>
    %wide = arith.extsi %q : i8 to i32
    %centred = arith.subi %wide, %offset : i32
    %f = arith.sitofp %centred : i32 to f32
    %v = arith.mulf %f, %scale : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  return %out : tensor<4x3xf32>
}
