#include <cstdlib>
#include <gmock/gmock.h>

int main(int argc, char **argv) {
  setenv("RC_PARAMS", "seed=20 max_success=150", 1);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
