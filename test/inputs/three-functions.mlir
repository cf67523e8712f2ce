func.func @zeta(%a: tensor<4xi32>) -> tensor<4xi32> {
  %0 = arith.muli %a, %a : tensor<4xi32>
  %1 = arith.muli %a, %a : tensor<4xi32>
  %2 = arith.andi %0, %1 : tensor<4xi32>
  return %2 : tensor<4xi32>
}
func.func private @unused(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %a, %a : i32
  %2 = arith.xori %0, %1 : i32
  return %2 : i32
}
func.func @alpha(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a : i32
  %2 = arith.ori %0, %1 : i32
  return %2 : i32
}
