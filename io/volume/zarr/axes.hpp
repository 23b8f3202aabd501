#pragma once

#include <string>
#include <vector>

#include "io/volume/zarr/array_metadata.hpp"
#include "io/volume/zarr/transforms.hpp"
#include "render/volume/volume_info.hpp"

// What a store's axes mean, and where they put the volume.
namespace pitchlight::io::zarr {

struct NamedAxis {
  std::string name, type, unit;
  std::string direction;  // In the patient, as in "right-to-left".
};

using NamedAxes = std::vector<NamedAxis>;

// A list of names, or of OME-Zarr's objects.
NamedAxes parse_axes(const json::Field& list);

struct AxisLetters {
  std::string letters;  // As in ArrayAxis.
  bool guessed = false;
};

// `axes` may be empty. Throws InputError where they are too many to show.
AxisLetters letters_for(const NamedAxes& axes, const Extents& shape);

// Sets the matrix, its unit and whether it is in the patient's space. `to_world` takes the indices of an
// array whose axes have these `letters` to the coordinates `world`, which may be empty.
void place(VolumeInfo& info, std::string_view letters, const Affine& to_world, const NamedAxes& world);

}  // namespace pitchlight::io::zarr
