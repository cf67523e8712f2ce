func.func @saturate(%a: vector<8xi16>, %b: vector<8xi16>) -> (vector<8xi8>, i32) {
  %low = arith.constant dense<-128> : vector<8xi32>
  %high = arith.constant dense<127> : vector<8xi32>
  %two = arith.constant dense<2> : vector<8xi32>
  %even = vector.shuffle %a, %b [0, 2, 4, 6, 8, 10, 12, 14] : vector<8xi16>, vector<8xi16>
  %odd = vector.shuffle %a, %b [1, 3, 5, 7, 9, 11, 13, 15] : vector<8xi16>, vector<8xi16>
  %x = arith.extsi %even : vector<8xi16> to vector<8xi32>
  %y = arith.extsi %odd : vector<8xi16> to vector<8xi32>
  %d = arith.subi %x, %y : vector<8xi32>
  %half = arith.divsi %d, %two : vector<8xi32>
  %above = arith.maxsi %half, %low : vector<8xi32>
  %clamped = arith.minsi %above, %high : vector<8xi32>
  %bytes = arith.trunci %clamped : vector<8xi32> to vector<8xi8>
  %peak = vector.reduction <maxsi>, %d : vector<8xi32> into i32
  return %bytes, %peak : vector<8xi8>, i32
}
