hw.module @Feedback(in %x : i4, out y : i4, out z : i4) {
  %0 = comb.and %x, %1 : i4
  %1 = comb.sub %x, %0 : i4
  %2 = comb.mul %x, %x : i4
  %3 = comb.or %2, %x : i4
  hw.output %1, %3 : i4, i4
}
