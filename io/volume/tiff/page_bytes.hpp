#pragma once

#include <vector>

#include "io/volume/data/stored_volume.hpp"
#include "io/volume/tiff/tiff_file.hpp"

namespace pitchlight::io {

// Gives `volume` the values of `pages`, which are of one shape, as if they lay end to end, and the levels
// that their reduced copies make. No pixel is read yet.
void attach_pages(const std::vector<TiffPage>& pages, StoredVolume& volume);

}  // namespace pitchlight::io
