#pragma once

#include "app/cli/options/length_options.hpp"
#include "app/engine/open/opening.hpp"

namespace pitchlight::cli {

// One --add, with the flags that follow it.
struct AddedVolume {
  VolumeReference volume;
  std::uint64_t channel = 0;
  Placement placement;
  bool centred = false;
  std::string transfer;
  std::optional<ValueRange> window;
  std::optional<glm::dvec3> colour;
  std::optional<double> gamma, iso_value;
};

struct AddedOptions {
  std::vector<AddedVolume> volumes;
  bool none = false;
  std::optional<bool> side_by_side;
};

void add_added_options(std::vector<Option>& options, AddedOptions& target, LengthOptions& lengths);

// They follow the volumes that a scene file has added, and take the place of a kept view's.
void add_volumes(const AddedOptions& options, const SampledVolume& scan, const SourceAt& sources,
                 SceneOrigin origin, SceneFile& file);
void apply_added_looks(const AddedOptions& options, Scene& scene,
                       const std::function<void(const std::string& name, Layer& layer)>& set_transfer);

}  // namespace pitchlight::cli
