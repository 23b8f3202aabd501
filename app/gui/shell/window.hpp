#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/gui/shell/input.hpp"
#include "render/base/errors.hpp"
#include "render/base/image.hpp"

namespace pitchlight::gui {

// There is no display, or none with OpenGL 3.3. The message says which.
struct NoDisplay : DeviceError {
  using DeviceError::DeviceError;
};

struct WindowOptions {
  std::optional<ImageSize> size;  // Most of the screen where empty.
  std::optional<float> scale;     // The desktop's where empty.
  bool hidden = false;
};

// The window, its GL context and ImGui. There can be one at a time, and one thread does all with it.
class Window {
 public:
  explicit Window(const WindowOptions& options);
  ~Window();

  // Sleeps until there is input, wake() is called or `most_seconds` have passed. False once it is closed.
  bool wait(std::optional<double> most_seconds);
  bool will_sleep() const;
  void stay_awake();   // For as many frames as follow an event.
  static void wake();  // From any thread, while a Window exists.

  FrameInput begin_frame();
  void end_frame();

  static std::string gl_description();  // The renderer and its version, while a Window exists.
  void set_title(const std::string& title);
  // Whether the desktop has asked for the window to close since the last call. Only close() closes it.
  bool take_close_request();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pitchlight::gui
