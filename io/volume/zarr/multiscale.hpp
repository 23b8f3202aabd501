#pragma once

#include <string>
#include <vector>

#include "io/volume/zarr/axes.hpp"
#include "io/volume/zarr/node.hpp"

namespace pitchlight::io::zarr {

struct Dataset {
  std::string path;
  std::vector<json::Field> transforms;  // From its indices to the axes that all the levels share.
};

// The levels of one image, and their place in the world.
struct Multiscale {
  std::vector<Dataset> datasets;
  NamedAxes axes;  // Empty where nothing names them.
  std::vector<json::Field> to_world;
  NamedAxes world_axes;
  bool tczyx = false;  // OME-Zarr before 0.3 names no axes, since it has only these.
};

// Of an item of a group's "multiscales", in OME-Zarr 0.1 to 0.6.
Multiscale parse_multiscale(const json::Field& field);

// Of an array that stands alone, from the attributes that some writers give it.
Multiscale lone_array(const Node& node);

}  // namespace pitchlight::io::zarr
