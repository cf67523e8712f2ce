hw.module private @Invert(in %bits : i4, out flipped : i4) {
  %ones = hw.constant -1 : i4
  %0 = comb.xor %bits, %ones : i4
  hw.output %0 : i4
}
hw.module @Toggle(in %clock : !seq.clock, out q : i4) {
  %state = seq.compreg %next, %clock : i4
  %next = hw.instance "inverter" @Invert(bits: %state : i4) -> (flipped: i4)
  hw.output %state : i4
}
