#pragma once

#include <map>

#include "app/loader.hpp"
#include "app/workbench/history.hpp"
#include "io/view/scene_file.hpp"

namespace pitchlight {

// A volume, and how it is being looked at.
struct Document {
  std::shared_ptr<Volume> volume;
  VolumeReference reference;
  Scene scene;
  History history;
  std::filesystem::path scene_path;  // Where Save writes. Empty until the scene has a file.
  Scene saved;
  std::map<RenderMode, TransferFunction> set_aside;  // For the modes that are not in use.
  TransferFunction imported;

  const VolumeInfo& info() const { return volume->info(); }
  const Statistics* statistics() const { return volume->complete ? &volume->backend->statistics() : nullptr; }
  ValueRange data_range() const;

  // A projection needs another transfer function than a volume rendering does, so each keeps its own.
  void set_mode(RenderMode mode);
};

// The scene in which a volume is first shown, framed for a picture of this size.
Scene opening_scene(const VolumeReference& reference, const VolumeInfo& volume, const ValueSample& values,
                    ImageSize image);

double aspect_of(ImageSize image);

}  // namespace pitchlight
