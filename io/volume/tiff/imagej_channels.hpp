#pragma once

#include "io/volume/array_axes.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/tiff/tiff_file.hpp"
#include "render/volume/volume_info.hpp"

namespace pitchlight::io {

// Sets the channels' names, colours and ranges as ImageJ shows them. `across` counts the pages, and `info`
// already has its slope and intercept.
void describe_imagej_channels(const TiffContents& contents, const Fields& fields, const ArrayAxes& across,
                              VolumeInfo& info);

}  // namespace pitchlight::io
