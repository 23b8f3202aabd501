#pragma once

#include <filesystem>
#include <vector>

#include "app/engine/export/band_painter.hpp"
#include "io/scene/scene_file.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight {

inline constexpr int most_turntable_frames = 9999;

struct StepRange {
  std::uint64_t first = 0, last = 0;

  std::uint64_t count() const { return last - first + 1; }
};

struct ExportOptions {
  std::filesystem::path path;  // Its extension picks the format: .png, .mp4 or .gif.
  bool transparent = false;
  int turntable_frames = 0;  // One turn about the camera's up direction. 0 for none.
  double frames_per_second = 30;
  std::optional<StepRange> steps;  // Time steps: one a frame, or else spread evenly over the turn.
  bool keep_paths = false;  // Otherwise a PNG's scene names no file, and an index in `state_folder` does.
  std::filesystem::path state_folder;

  std::uint64_t keyed_frames = 0;  // Of the scene's timeline, in place of a turn and of steps. 0 for none.

  std::uint64_t film_frames() const;  // 0 for a still picture.
  std::vector<std::filesystem::path> replaced_files()
      const;  // Those there now that the export would do away with.
};

// Throws UsageError if one of `outputs` is a file of one of the sources, under any name or link.
void check_keeps_inputs(const Sources& sources, const std::vector<std::filesystem::path>& outputs);

// Throws UsageError for what cannot be written, before any work is done.
void check_export(const ExportOptions& options, ImageSize image);

// Draws `file` at its own size, overlays included. `lease` holds its scene's fields. Other time steps are
// loaded as they are needed, and can reuse its memory if it is moved in. Leaves no file behind if it fails or
// is cancelled. Returns the last step that it drew.
Lease export_scene(Renderer& renderer, Lease lease, SceneFile file, const ExportOptions& options,
                   const Progress& progress = {});

}  // namespace pitchlight
