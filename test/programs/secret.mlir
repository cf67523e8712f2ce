func.func @area(%width: i16 {secret.secret}, %height: i16 {secret.secret}) -> i16 {
  %product = arith.muli %width, %height : i16
  %sum = arith.addi %product, %width : i16
  return %sum : i16
}
