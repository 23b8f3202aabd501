#pragma once

#include "app/cli/render_request.hpp"
#include "app/gui/shell/workbench.hpp"

namespace pitchlight::cli {

struct WindowRequest {
  RenderRequest picture;
  gui::WindowOptions window;
  bool play = false;
  std::optional<double> steps_per_second;
};

std::vector<Option> window_options(WindowRequest& target);
gui::WorkbenchOptions workbench_of(const WindowRequest& request);  // Which must outlive the result.

}  // namespace pitchlight::cli
