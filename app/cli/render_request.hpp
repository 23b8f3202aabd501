#pragma once

#include "app/cli/options/scene_options.hpp"
#include "app/cli/scene_input.hpp"
#include "app/cli/teamwork.hpp"
#include "app/engine/export/export.hpp"
#include "app/engine/open/devices.hpp"

namespace pitchlight::cli {

struct RenderRequest {
  SceneInput input;
  DeviceOptions device;
  std::optional<ImageSize> image;
  ExportOptions output;            // Its steps and frame rate follow from these two and from the volume.
  std::optional<StepRange> steps;  // A `last` of UINT64_MAX is the volume's last.
  std::optional<double> frames_per_second;
  bool keyframes = false;
  std::optional<double> at_seconds;
};

std::vector<Option> render_options(RenderRequest& target);

// Draws with no display. Notes go to standard error.
void render_to_file(const RenderRequest& request, const Role& role);

}  // namespace pitchlight::cli
