// The page that a signed offset ends in, with 256 bytes to a page.
func.func @page_of(%offset: i16, %first: i16) -> i16 {
  %size = arith.constant 256 : i16
  %pages = arith.ceildivsi %offset, %size : i16
  %page = arith.addi %first, %pages : i16
  return %page : i16
}
