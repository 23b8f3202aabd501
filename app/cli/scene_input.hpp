#pragma once

#include "app/cli/options/open_options.hpp"
#include "app/cli/options/scene_options.hpp"
#include "app/engine/numbers/measuring.hpp"

namespace pitchlight::cli {

// The volume or the scene that a command works on, and what its flags change.
struct SceneInput {
  std::filesystem::path file;    // Empty for the built-in volume.
  std::filesystem::path volume;  // Replaces the one that a scene names.
  OpenOptions open;
  SceneOptions scene;
  std::uint64_t of_added = 0;  // Which added volume is measured, from 1. 0 for the scan.

  // For the library.
  std::optional<SceneFile> given;                    // In place of the file.
  std::function<void(VolumeReference&)> find_array;  // Sets the array of a reference that names one.

  OpenRequest request() const;  // It reads the scene, but no volume yet. This must outlive it.
  OpenedScene open_scene(const OpenRequest& request,
                         const Progress& progress) const;  // With advice for a terminal.
  const Layer& specimen_layer(const Scene& opened) const;
  Specimen specimen(const OpenedScene& opened, const Progress& progress) const;  // It works out the mask.
};

// For a command that draws nothing: FILE, and the flags that say which voxels count.
void add_specimen_options(std::vector<Option>& options, SceneInput& target);

}  // namespace pitchlight::cli
