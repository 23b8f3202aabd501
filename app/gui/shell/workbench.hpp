#pragma once

#include "app/engine/open/devices.hpp"
#include "app/gui/shell/window.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// A program that has opened the window through the library. Both are called on the window's thread.
class Caller {
 public:
  virtual ~Caller() = default;

  virtual bool on_frame(Session& session) = 0;  // False closes the window.
  virtual void on_closing() = 0;                // Window::wake() must not be called after this.
};

struct WorkbenchOptions {
  std::filesystem::path file;  // Empty for the built-in volume.
  OpenOptions open;
  Opening opening;
  bool play = false;
  DeviceOptions device;
  WindowOptions window;
  std::optional<OpenRequest> request;  // In place of the file.
  Caller* caller = nullptr;
};

// Opens the window, and returns when it is closed. Throws NoDisplay.
void run_workbench(const WorkbenchOptions& options);

}  // namespace pitchlight::gui
