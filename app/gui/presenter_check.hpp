#pragma once

#include "app/gui/presenter_path.hpp"

namespace pitchlight::gui {

struct DisplayCheck {
  std::string renderer, version;
  PixelPath::Kind path;
  std::string reason;
};

// Finds the way that frames would take to a window, using a hidden one. Throws DeviceError with no display or
// no GL.
DisplayCheck check_display(MachineOptions options);

}  // namespace pitchlight::gui
