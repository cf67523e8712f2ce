#include "test/x11/Desktop.h"

#include "core/support/Shell.h"
#include "core/support/Text.h"
#include "passes/driver/Programs.h"

#include <stdexcept>

// Last, since its macros take such names as None and Status.
#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>
#include <ranges>

namespace lowerscope {

static Desktop *theDesktop = nullptr;

/// It gives the focus as desktops do, and keeps no keys for itself.
constexpr std::string_view managerSettings = R"(<openbox_config xmlns="http://openbox.org/3.4/rc">
<focus><focusNew>yes</focusNew></focus><desktops><number>1</number></desktops><keyboard/>
<mouse><context name="Client"><mousebind button="Left" action="Press"><action name="Focus"/></mousebind></context></mouse>
</openbox_config>)";

static void waitUntil(Process &process, const std::function<bool()> &isReady, const char *name) {
  for (int round = 0; !isReady(); ++round)
    if (process.wait(std::chrono::milliseconds(20)) || round > 3000)
      throw std::runtime_error(concat(name, " did not start."));
}

Desktop::Desktop() {
  std::string number = folder.add("display", ""), ready = folder.path() / "ready";
  server = std::make_unique<Process>(Command{.program = findProgram("Xvfb"),
                                             .arguments = {"-displayfd", "1", "-screen", "0", "1700x1050x24",
                                                           "-nolisten", "tcp", "-noreset"}},
                                     number, "/dev/null");
  waitUntil(*server, [&] { return readFile(number).ends_with('\n'); }, "Xvfb");
  setenv("DISPLAY", concat(':', trim(readFile(number))).c_str(), 1);
  manager =
      std::make_unique<Process>(Command{.program = findProgram("openbox"),
                                        .arguments = {"--config-file", folder.add("rc.xml", managerSettings),
                                                      "--startup", "touch " + shellQuote(ready)}},
                                "/dev/null", "/dev/null");

  display = XOpenDisplay(nullptr);
  if (!display)
    throw std::runtime_error("The X server takes no connection.");
  waitUntil(
      *manager,
      [&] {
        // openbox finishes its start only at its next event.
        XStoreName(display, DefaultRootWindow(display), "desktop");
        XSync(display, False);
        return std::filesystem::exists(ready);
      },
      "openbox");
  // A window may be gone by the time that its title is asked for.
  XSetErrorHandler([](Display *, XErrorEvent *) { return 0; });
  XAutoRepeatOff(display);
  theDesktop = this;
}

Desktop::~Desktop() {
  XCloseDisplay(display);
  server->terminate(); // So that it removes its socket.
}

Desktop &Desktop::current() {
  return *theDesktop;
}

void Desktop::press(const std::vector<std::string> &keys) const {
  auto set = [&](const std::string &key, bool isDown) {
    KeyCode code = XKeysymToKeycode(display, XStringToKeysym(key.c_str()));
    if (code == 0)
      throw std::invalid_argument("no key " + key);
    XTestFakeKeyEvent(display, code, isDown, 0);
  };
  for (const std::string &key : keys)
    set(key, true);
  for (const std::string &key : keys | std::views::reverse)
    set(key, false);
  XSync(display, False);
}

std::string Desktop::keyOf(char c) {
  return XKeysymToString(c);
}

void Desktop::movePointer(int x, int y) const {
  XTestFakeMotionEvent(display, -1, x, y, 0);
  XSync(display, False);
}

void Desktop::setButton(int button, bool isDown) const {
  XTestFakeButtonEvent(display, button, isDown, 0);
  XSync(display, False);
}

bool Desktop::focusHasTitle(std::string_view part) const {
  Window focus = 0;
  Atom type = 0;
  int revert = 0, format = 0;
  unsigned long length = 0, left = 0;
  unsigned char *title = nullptr;
  XGetInputFocus(display, &focus, &revert);
  XGetWindowProperty(display, focus, XInternAtom(display, "_NET_WM_NAME", False), 0, 256, False,
                     AnyPropertyType, &type, &format, &length, &left, &title);
  bool has = title && contains({reinterpret_cast<char *>(title), length}, part);
  XFree(title);
  return has;
}

} // namespace lowerscope
