#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/volume/data/stored_volume.hpp"

// Volumes whose planes lie at listed coordinates, which need not be evenly spaced.
namespace pitchlight::io {

// A plane of the even grid, between a stored plane and the next.
struct Tap {
  std::uint64_t below = 0;
  double weight = 0;  // Of the next.
};

// Along x, y and z. Empty for an axis whose stored planes are even already.
using GridTaps = std::array<std::vector<Tap>, 3>;

struct EvenGrid {
  glm::dvec3 origin{0.0}, step{1.0};  // Of the voxels' centres.
  GridTaps taps;
  std::string note;  // Empty unless there are taps.
};

// Values lie at the coordinates or, with `cells`, fill the spaces between them. Throws InputError for
// coordinates that do not keep rising or keep falling.
EvenGrid fit_even_grid(const std::array<std::vector<double>, 3>& coordinates, bool cells,
                       const std::filesystem::path& path);

bool resamples(const GridTaps& taps);

// The volume on the even grid. Its voxels are mixed as they are read.
StoredVolume resampled(StoredVolume stored, GridTaps taps);

}  // namespace pitchlight::io
