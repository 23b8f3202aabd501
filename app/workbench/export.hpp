#pragma once

#include <filesystem>

#include "io/view/scene_file.hpp"
#include "render/backend.hpp"
#include "render/progress.hpp"

namespace pitchlight {

inline constexpr int most_turntable_frames = 9999;
inline constexpr int export_band_pixels = 1 << 18;

struct ExportOptions {
  std::filesystem::path path;  // Its extension picks the format: .png, .mp4 or .gif.
  bool transparent = false;
  int turntable_frames = 0;  // One turn about the camera's up direction. 0 for a still picture.
  double frames_per_second = 30;
};

// Throws UsageError for what cannot be written, before any work is done.
void check_export(const ExportOptions& options, ImageSize image);

// Draws `file` at its own size, overlays included. Leaves no file behind if it fails or is cancelled.
void export_scene(Backend& backend, const VolumeInfo& volume, const SceneFile& file,
                  const ExportOptions& options, const Progress& progress = {});

}  // namespace pitchlight
