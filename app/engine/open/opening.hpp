#pragma once

#include <functional>

#include "app/engine/open/state_folder.hpp"
#include "render/base/progress.hpp"
#include "render/cache/voxel_request.hpp"
#include "render/looks/first_layers.hpp"

// The one way from a file to a scene and its sources, for the window and for commands alike.
namespace pitchlight {

enum class SceneOrigin { automatic, kept_view, scene_file };

// The source of one of a scene file's volumes, opened if it is not yet. The scan is 0.
using SourceAt = std::function<const VolumeSource&(std::size_t index)>;

// The volumes of a scene as they lie in it. The scene and the sources must outlive the result.
SampledVolume sampled(const Scene& scene, const SourceAt& sources);

// How a file is first shown, where the caller has a say.
struct Opening {
  Selection selection;       // Of an automatic scene.
  Overlays overlays;         // Likewise.
  bool finds_labels = true;  // Likewise: a volume that looks like a label map opens as labels.
  // Runs once the scan is open. It may name further volumes.
  std::function<void(const SourceAt&, SceneOrigin, SceneFile&)> adjust;
};

struct OpenRequest {
  SceneFile file;
  std::filesystem::path origin;  // What the user opened.
  Opening opening;
  bool has_scene = false;        // Otherwise `file` gives only the scan and the picture's size.
  bool takes_kept_view = false;  // In preference to the file's scene, or the automatic one.
};

// Filled in as the work goes, so that after a failure it says how far it came.
struct OpenedScene {
  SceneFile file;
  SceneFile unadjusted;
  Sources sources;
  SceneOrigin origin = SceneOrigin::automatic;
  std::string problem;  // For the user, about a part of a kept view that had to be left out.
};

// Throws VolumeNotFound for a volume that the request's scene names. Only the scan raises NeedsLayout and
// NeedsSeries.
void open_scene(const OpenRequest& request, const StateFolder& state, const Progress& progress,
                OpenedScene& opened);

// An empty path is the built-in volume.
std::shared_ptr<const VolumeSource> open_source(const VolumeReference& volume, const Progress& progress);

// One of a scene's volumes after the first.
std::shared_ptr<const VolumeSource> open_beside(const VolumeSource& scan, const VolumeReference& volume,
                                                const Progress& progress);

// Shows the parts of a threshold in place of any segmentation. They are worked out when they are opened.
void show_parts(SceneFile& file, const SampledVolume& scan, const Threshold& threshold);

// The scene in which a volume is first shown, framed for a picture of this size.
Scene automatic_scene(const VolumeReference& reference, const VolumeSource& source, const Opening& opening,
                      ImageSize image);

}  // namespace pitchlight
