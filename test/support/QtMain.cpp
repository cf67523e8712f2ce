#include "core/support/Files.h"

#include <QApplication>
#include <gmock/gmock.h>

int main(int argc, char **argv) {
  // No display, and nothing of the user's settings.
  lowerscope::TempFolder home;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("XDG_CONFIG_HOME", home.path().c_str());
  qputenv("XDG_RUNTIME_DIR", home.path().c_str());
  testing::InitGoogleMock(&argc, argv);
  QApplication application(argc, argv);
  QApplication::setOrganizationName("lowerscope");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  return RUN_ALL_TESTS();
}
