subroutine spread_heat(t, total, n)
  integer, intent(in) :: n
  real, intent(inout) :: t(n)
  real, intent(out) :: total
  real :: carry
  integer :: k
  carry = 0.0
  do k = 1, n
    if (t(k) > 1.0) carry = carry + t(k)
  end do
  t = t * carry
  total = sum(t)
end subroutine
