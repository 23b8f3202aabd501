#pragma once

#include "app/gui/window.hpp"
#include "app/workbench/session.hpp"

namespace pitchlight::gui {

struct WorkbenchOptions {
  std::filesystem::path file;  // Empty for the built-in volume.
  OpenOptions open;
  Opening opening;
  MachineOptions machine;
  WindowOptions window;
};

// Opens the window, and returns when it is closed. Throws NoDisplay.
void run_workbench(const WorkbenchOptions& options);

}  // namespace pitchlight::gui
