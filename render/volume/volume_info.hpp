#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "render/base/region.hpp"
#include "render/base/value_range.hpp"
#include "render/volume/voxel_type.hpp"

namespace pitchlight {

// One scalar volume among those that a file holds.
struct Selection {
  std::uint64_t channel = 0;
  std::uint64_t frame = 0;

  bool operator==(const Selection&) const = default;
};

// What a file says that its values are.
enum class DataKind {
  unknown,
  ct,
  mr,
  pet,
  light_microscopy,
  electron_microscopy,
  density_map,
  industrial_ct,
  simulation,
  statistical_map,
  labels
};

// How a file names and shows one of its channels.
struct ChannelInfo {
  std::string name;
  std::optional<glm::dvec3> colour;  // From 0 to 1.
  std::optional<ValueRange> window;  // Physical values.
};

struct LabelInfo {
  std::uint64_t id = 0;
  std::string name;
  std::optional<glm::dvec3> colour;
};

struct VolumeInfo {
  std::string name;    // For titles and messages. Never a patient identifier.
  std::string format;  // "raw", "nifti", "dicom", ...
  Size3 size;          // As stored.
  VoxelType type = VoxelType::uint8;
  std::uint64_t channels = 1;
  std::uint64_t frames = 1;
  bool rgb = false;  // The file says that its three or four channels are red, green, blue and alpha.

  DataKind kind = DataKind::unknown;
  std::vector<ChannelInfo> channel_info;  // One a channel, or none.
  std::vector<LabelInfo> label_info;      // Of a segmentation that names its labels.
  // Where segments overlap, a voxel holds a place in this list in place of an id. The smallest segment is
  // first.
  std::vector<std::vector<std::uint64_t>> label_sets;

  // Takes a voxel index to the world position of that voxel's centre. May shear or mirror.
  glm::dmat4 index_to_world{1.0};
  bool patient_oriented = false;  // World space is LPS.
  bool in_millimetres = false;    // Otherwise the file names no unit of length.

  double slope = 1, intercept = 0;    // physical = stored * slope + intercept
  std::string value_unit;             // "HU", or empty where the file names none.
  std::optional<ValueRange> padding;  // Stored values that mean no data, as outside a CT's scanned circle.
  bool inverted = false;              // The file says that the least value is white.

  // What the reader assumed or changed, in whole sentences for the user.
  std::vector<std::string> notes;

  glm::dvec3 spacing() const;
  glm::dvec3 to_world(glm::dvec3 index) const;
  glm::dvec3 to_index(glm::dvec3 world) const;
  double to_physical(double stored) const { return stored * slope + intercept; }
  // Of one selection.
  std::uint64_t stored_bytes() const { return checked_product(size.voxels(), bytes_of(type)); }
};

struct Box {
  glm::dvec3 low{0.0}, high{0.0};

  glm::dvec3 centre() const { return (low + high) * 0.5; }
  bool operator==(const Box&) const = default;
};

// The drawn box in index space: from the first voxel's centre to the last one's. A lone slice is one voxel
// thick.
Box drawn_box(Size3 size);

Box voxel_extent(Size3 size);  // To the outer faces of the voxels.

inline constexpr Box no_crop{glm::dvec3(0.0), glm::dvec3(1.0)};

// The bounds, in the index space of `to`, of a box in the index space of `from`.
Box bounds_in(const VolumeInfo& to, const VolumeInfo& from, const Box& box);

// From one index space to another. It is exactly the identity where their matrices are the same.
glm::dmat4 between_grids(const VolumeInfo& from, const VolumeInfo& to);
bool has_grid_of(const VolumeInfo& one, const VolumeInfo& other);

// A volume of one time step is the same at every step of a scene.
std::uint64_t own_step(const VolumeInfo& info, std::uint64_t step);

// It keeps the directions. Without `in_millimetres`, the unit stays what it was.
void set_spacing(VolumeInfo& info, glm::dvec3 spacing, bool in_millimetres);

double mean_spacing(const VolumeInfo& info);

glm::dmat4 scaling(glm::dvec3 spacing);

}  // namespace pitchlight
