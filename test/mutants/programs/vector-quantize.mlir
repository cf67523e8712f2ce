func.func @quantize(%in: memref<16xf32>, %out: memref<16xi32>, %scale: f32) {
  %low = arith.constant dense<-100.0> : vector<4xf32>
  %high = arith.constant dense<100.0> : vector<4xf32>
  %lanes = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %scales = vector.broadcast %scale : f32 to vector<4xf32>
  affine.for %i = 0 to 16 step 4 {
    %v = affine.vector_load %in[%i] : memref<16xf32>, vector<4xf32>
    %scaled = arith.divf %v, %scales : vector<4xf32>
    %above = arith.maxnumf %scaled, %low : vector<4xf32>
    %capped = arith.minnumf %above, %high : vector<4xf32>
    %near = math.round %capped : vector<4xf32>
    %q = arith.fptosi %near : vector<4xf32> to vector<4xi32>
    %tagged = arith.muli %q, %lanes : vector<4xi32>
    affine.vector_store %tagged, %out[%i] : memref<16xi32>, vector<4xi32>
  }
  return
}
