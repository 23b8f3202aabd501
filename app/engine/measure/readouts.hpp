#pragma once

#include <string>
#include <vector>

#include "render/scene/scene.hpp"
#include "render/volume/volume_info.hpp"

// Lengths, positions and values as they are shown to the user.
namespace pitchlight {

bool in_voxels(const VolumeInfo& volume);  // The file gives neither a unit nor a spacing.

std::string channel_name(std::uint64_t channel,
                         const VolumeInfo& volume);  // Empty where the file gives none.
std::string channel_title(std::uint64_t channel, const VolumeInfo& volume);  // Its name, or else "Channel 1".
// Of a layer among others: its channel's title, or its volume's name. `volume` is its own.
std::string layer_title(const Layer& layer, const VolumeInfo& volume);

struct LengthUnit {
  double size;              // In world units.
  std::string_view suffix;  // " mm"
};

LengthUnit unit_for(double length, const VolumeInfo& volume);

// In the unit that suits it, from nm to m. In "voxels" or "units" where the file names none.
std::string length_text(double length, const VolumeInfo& volume);
std::string lengths_text(glm::dvec3 lengths, const VolumeInfo& volume);  // 0.5 × 0.5 × 2 mm
std::string position_text(glm::dvec3 world, const VolumeInfo& volume);   // L 3.5  A 20.0  S 7.2 mm

// With enough digits to tell apart values that differ by `step`.
std::string number_text(double value, double step);
std::string value_text(double physical, const VolumeInfo& volume);
std::string stored_text(double stored, VoxelType type);  // Exact.

// The largest 1, 2 or 5 times a power of ten that is at most `most`.
double round_step(double most);

struct Tick {
  double value;
  std::string text;
};

// Round values within the range, at most `most` of them.
std::vector<Tick> ticks_in(ValueRange range, int most);

}  // namespace pitchlight
