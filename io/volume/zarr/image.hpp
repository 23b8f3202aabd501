#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/volume/zarr/array.hpp"
#include "io/volume/zarr/node.hpp"
#include "render/volume/volume_info.hpp"

namespace pitchlight::io::zarr {

// Which image of a store: an array, or one of a group's multiscales.
struct ImagePlace {
  Node node;
  std::size_t multiscale = 0;
  std::string finest;  // The key of the level to begin at. Empty for the first.
};

// Its index i along each of its axes lies at `i * scale + offset` of the finest level.
struct ImageLevel {
  std::shared_ptr<const Array> array;
  std::vector<double> scale, offset;
};

// An image as its metadata describes it, before any option is applied.
struct Image {
  VolumeInfo info;
  std::string letters;  // What each axis of the arrays is, as in ArrayAxis.
  bool guessed_axes = false;
  bool placed = false;                 // The metadata gives a spacing.
  std::vector<ImageLevel> levels;      // The finest first.
  std::vector<std::string> documents;  // The keys of the metadata.
};

enum class Levels { all, finest };

// It reads metadata only. Throws InputError.
Image read_image(const NodeReader& reader, const ImagePlace& place, Levels wanted = Levels::all);

}  // namespace pitchlight::io::zarr
