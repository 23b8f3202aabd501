#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "io/scene/fingerprint.hpp"
#include "io/volume/open_options.hpp"
#include "render/base/image.hpp"
#include "render/scene/scene.hpp"

namespace pitchlight {

inline constexpr int scene_format_version = 2;
inline constexpr std::uint64_t most_scene_bytes = 512 << 20;
inline constexpr int largest_picture_side = 16384;

struct VolumeReference {
  std::filesystem::path path;  // Empty for the built-in volume, and for one that has yet to be found.
  OpenOptions options;
  std::optional<Fingerprint> fingerprint;  // Where there is one, it is stored in place of path and series.
  std::optional<PartsRecipe> parts;        // It is no file, but labels that are worked out from the scan.
  SharedSource
      array;  // It is no file, but lies in the memory of a program that uses the library. `path` names it.

  bool operator==(const VolumeReference&) const = default;
};

// All that it takes to make a picture again.
struct SceneFile {
  std::vector<VolumeReference> volumes = std::vector<VolumeReference>(1);  // By the layers' sources.
  ImageSize image{1280, 720};
  Scene scene;
  double steps_per_second = 10;  // For a time series.

  bool operator==(const SceneFile&) const = default;
};

// As it is stored: with only the volumes that a layer shows.
SceneFile without_unused_volumes(SceneFile file);

// One line of JSON, for a picture to carry. Paths are stored relative to `folder`, and come back absolute.
std::string scene_to_text(const SceneFile& file, const std::filesystem::path& folder);
SceneFile scene_from_text(std::string_view text, const std::filesystem::path& folder);

// The folder that a file at `path` really lies in.
std::filesystem::path folder_of(const std::filesystem::path& path);

// Whether `path` is a scene, or a PNG that carries one. It may still be a broken scene.
bool holds_scene(const std::filesystem::path& path);

// Both throw an InputError that names the file, and the field at fault. What could not be read is not
// written.
SceneFile read_scene(const std::filesystem::path& path);
void write_scene(const std::filesystem::path& path, const SceneFile& file);

}  // namespace pitchlight
