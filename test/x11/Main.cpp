#include "test/x11/Desktop.h"

#include <QApplication>
#include <gmock/gmock.h>

int main(int argc, char **argv) {
  testing::InitGoogleMock(&argc, argv);
  if (GTEST_FLAG_GET(list_tests))
    return RUN_ALL_TESTS();
  // Nothing of the user's desktop, settings or files is within reach.
  lowerscope::TempFolder home;
  for (const char *name : {"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
    qputenv(name, home.path().c_str());
  for (const char *name :
       {"WAYLAND_DISPLAY", "BROWSER", "DEFAULT_BROWSER", "VISUAL", "EDITOR", "XDG_CURRENT_DESKTOP"})
    qunsetenv(name);
  qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
  qputenv("QT_QPA_PLATFORM", "xcb");
  qputenv("QT_XCB_GL_INTEGRATION", "none");
  std::filesystem::current_path(home.path());
  lowerscope::Desktop desktop;
  QApplication application(argc, argv);
  QApplication::setOrganizationName("lowerscope");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  return RUN_ALL_TESTS();
}
