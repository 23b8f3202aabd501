#pragma once

#include <map>

#include "app/loader.hpp"
#include "app/workbench/history.hpp"
#include "app/workbench/playback.hpp"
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
  // For the modes that are not in use, and for each of several channels.
  std::map<std::pair<RenderMode, std::optional<std::uint64_t>>, TransferFunction> set_aside;
  TransferFunction imported;
  std::optional<VolumeReference> labels;  // Where volume->labels came from.
  Playback playback;

  const VolumeInfo& info() const { return volume->info(); }
  const Statistics* statistics() const { return volume->complete ? &volume->backend->statistics() : nullptr; }
  ValueRange data_range() const;

  // A projection needs another transfer function than a volume rendering does, so each keeps its own.
  void set_mode(RenderMode mode);

  // Stops playing and goes to a time step, counting round from either end.
  void show_step(std::int64_t frame);
  void toggle_playing();
};

// The scene in which a volume is first shown, framed for a picture of this size.
Scene opening_scene(const VolumeReference& reference, const VolumeSource& source, Selection selection,
                    ImageSize image);

// Empty for a PNG, since saving a scene over it would destroy the picture.
std::filesystem::path save_path_for(const std::filesystem::path& origin);

double aspect_of(ImageSize image);

}  // namespace pitchlight
