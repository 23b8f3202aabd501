#include "tests/gui/x_server.hpp"

#include <fmt/core.h>

#include <array>
#include <memory>

#include "tests/support/background.hpp"

// Last, because of its macros.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace pitchlight::testing {
namespace {

std::unique_ptr<Display, int (*)(Display*)> connect() {
  Display* display = XOpenDisplay(nullptr);
  if (display == nullptr) throw std::runtime_error("cannot open the display");
  return {display, XCloseDisplay};
}

std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const unsigned char letter : path.string())
    uri += std::isalnum(letter) != 0 || letter == '/' ? std::string(1, static_cast<char>(letter))
                                                      : fmt::format("%{:02X}", letter);
  return uri + "\r\n";
}

}  // namespace

Image photograph(unsigned long window) {
  const auto display = connect();
  XWindowAttributes size;
  XGetWindowAttributes(display.get(), window, &size);
  XImage* taken = XGetImage(display.get(), window, 0, 0, size.width, size.height, AllPlanes, ZPixmap);
  Image image({size.width, size.height});
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto part = [&](int shift) { return static_cast<std::uint8_t>(XGetPixel(taken, x, y) >> shift); };
      image.at(x, y) = {part(16), part(8), part(0), 255};
    }
  }
  XDestroyImage(taken);
  return image;
}

void drop_file(unsigned long window, const std::filesystem::path& path) {
  const auto connection = connect();
  Display* display = connection.get();
  const auto atom = [display](const char* name) { return XInternAtom(display, name, False); };
  const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  const auto send = [&](const char* message, std::array<unsigned long, 4> words) {
    XEvent event{
        .xclient = {.type = ClientMessage, .window = window, .message_type = atom(message), .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::ranges::copy(words, &event.xclient.data.l[1]);
    XSendEvent(display, window, False, NoEventMask, &event);
  };
  send("XdndEnter", {5UL << 24U, atom("text/uri-list")});
  send("XdndDrop", {0, CurrentTime});

  XEvent asked;
  wait_until("the window to ask for the drop",
             [&] { return XCheckTypedEvent(display, SelectionRequest, &asked) != 0; });
  const XSelectionRequestEvent& request = asked.xselectionrequest;
  const std::string uri = uri_of(path);
  XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  XEvent answer{.xselection = {.type = SelectionNotify,
                               .requestor = request.requestor,
                               .selection = request.selection,
                               .target = request.target,
                               .property = request.property}};
  XSendEvent(display, request.requestor, False, NoEventMask, &answer);
  wait_until("the window to take the drop",
             [&] { return XCheckTypedEvent(display, ClientMessage, &asked) != 0; });
}

}  // namespace pitchlight::testing
