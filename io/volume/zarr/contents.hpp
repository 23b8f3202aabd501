#pragma once

#include <string>
#include <vector>

#include "io/volume/open_volume.hpp"
#include "io/volume/zarr/image.hpp"

// The images in a store: those of a group, of bioformats2raw's layout, or of a plate.
namespace pitchlight::io::zarr {

struct ChosenImage {
  ImagePlace place;
  std::vector<SeriesSummary> series;  // Empty unless there are several, and they were listed.
  std::size_t shown = 0;
};

// `series` is a path in the store, or the name of a multiscale. Throws NeedsSeries where it must be given, or
// names nothing.
ChosenImage choose_image(const NodeReader& reader, const Node& root, const std::string& series);

// The keys of an image's segmentations.
std::vector<std::string> labels_of(const NodeReader& reader, const Node& image);

// Adds what only bioformats2raw's XML says, as in the stores that its early versions wrote.
void add_xml_description(const NodeReader& reader, const Node& root, const Node& node, Image& image);

}  // namespace pitchlight::io::zarr
