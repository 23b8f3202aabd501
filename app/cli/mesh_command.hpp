#pragma once

#include "app/cli/scene_input.hpp"
#include "app/cli/terminal_progress.hpp"
#include "app/engine/mesh/surfaces.hpp"

namespace pitchlight::cli {

struct MeshRequest {
  SceneInput input;
  std::filesystem::path output;
  std::optional<double> iso_value;
  std::optional<LabelId> label;
  bool below = false;
  std::uint64_t passes = 0;
};

std::vector<Option> mesh_options(MeshRequest& target);
Mesh make_mesh(const MeshRequest& request, const Stages& stage);  // And writes it, if there is an output.

}  // namespace pitchlight::cli
