#pragma once

#include "app/cli/scene_input.hpp"
#include "app/cli/terminal_progress.hpp"

namespace pitchlight::cli {

struct MeasureRequest {
  SceneInput input;
  std::vector<Mark> regions;
  std::optional<Mark> profile;
  bool json = false, csv = false;
  std::filesystem::path labels_file, mask_file;
};

std::vector<Option> measure_options(MeasureRequest& target);
std::string measured_text(MeasureRequest& request, const Stages& stage);

}  // namespace pitchlight::cli
