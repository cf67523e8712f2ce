#pragma once

#include "core/support/Files.h"
#include "passes/driver/Process.h"

#include <string>
#include <vector>

struct _XDisplay; // NOLINT(readability-identifier-naming): Xlib's name.

namespace lowerscope {

/// An X server of its own with a window manager, and a keyboard and mouse whose events go through both.
/// It sets DISPLAY. There is one for the test program.
class Desktop {
public:
  Desktop();
  ~Desktop();
  Desktop(const Desktop &) = delete;
  Desktop &operator=(const Desktop &) = delete;

  static Desktop &current();

  /// Holds them down in order and lets them go, by X's names: `Control_L`, `k`, `Down`.
  void press(const std::vector<std::string> &keys) const;
  /// X's name for the key of a printable ASCII character.
  static std::string keyOf(char c);
  void movePointer(int x, int y) const;
  /// 1 to 3 are left, middle and right, 4 and 5 the wheel, 8 and 9 back and forward.
  void setButton(int button, bool isDown) const;
  /// Whether the window with the focus has this in its title.
  bool focusHasTitle(std::string_view part) const;

private:
  TempFolder folder;
  std::unique_ptr<Process> server, manager;
  _XDisplay *display = nullptr;
};

} // namespace lowerscope
