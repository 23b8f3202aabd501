#pragma once

#include "io/volume/zarr/node.hpp"
#include "render/volume/volume_info.hpp"

// How an image says that it is to be shown. What is malformed there is left out, with a note.
namespace pitchlight::io::zarr {

// From "omero": names, colours and windows.
void describe_channels(const Node& image, VolumeInfo& info);

// From "image-label": that it is a segmentation, and the names and colours of its labels.
void describe_labels(const Node& image, VolumeInfo& info);

}  // namespace pitchlight::io::zarr
