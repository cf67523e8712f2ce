// Counts the elements from %first to %end, four at a time.
func.func @count(%first: index, %end: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %total = scf.for %i = %first to %end step %c4 iter_args(%sum = %c0) -> index {
    %size = affine.min affine_map<(i)[end] -> (4, end - i)>(%i)[%end]
    %next = arith.addi %sum, %size : index
    scf.yield %next : index
  }
  return %total : index
}
