#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/open_options.hpp"
#include "render/scene.hpp"

namespace pitchlight {

inline constexpr int scene_format_version = 1;
inline constexpr int largest_picture_side = 16384;

struct VolumeReference {
  std::filesystem::path path;  // Empty for the built-in volume.
  OpenOptions options;

  bool operator==(const VolumeReference&) const = default;
};

// All that it takes to make a picture again.
struct SceneFile {
  VolumeReference volume;
  ImageSize image{1280, 720};
  Scene scene;
  std::optional<VolumeReference> labels;  // A segmentation to draw over the volume.
  double steps_per_second = 10;           // For a time series.

  bool operator==(const SceneFile&) const = default;
};

// The volume's path is stored relative to `folder`, and comes back absolute.
std::string scene_to_text(const SceneFile& file, const std::filesystem::path& folder);
SceneFile scene_from_text(std::string_view text, const std::filesystem::path& folder);

// The folder that a file at `path` really lies in.
std::filesystem::path folder_of(const std::filesystem::path& path);

// Whether `path` is a scene, or a PNG that carries one. It may still be a broken scene.
bool holds_scene(const std::filesystem::path& path);

// Both throw an InputError that names the file, and the field at fault.
SceneFile read_scene(const std::filesystem::path& path);
void write_scene(const std::filesystem::path& path, const SceneFile& file);

}  // namespace pitchlight
