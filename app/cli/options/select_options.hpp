#pragma once

#include "app/cli/command.hpp"
#include "render/scene/scene.hpp"

namespace pitchlight::cli {

// What the flags say about masks and parts.
struct SelectOptions {
  std::optional<ValueRange> threshold, keep_largest;
  std::optional<std::uint64_t> least_voxels, largest;
  bool enclosed = false;

  // Of its first channel, its step and its crop.
  std::optional<Threshold> threshold_in(const Scene& scene, const VolumeInfo& scan) const;
};

void add_select_options(std::vector<Option>& options, SelectOptions& target);
void apply_mask_options(const SelectOptions& options, const VolumeInfo& scan, Scene& scene);

}  // namespace pitchlight::cli
