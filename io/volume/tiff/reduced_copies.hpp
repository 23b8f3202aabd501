#pragma once

#include <string>
#include <vector>

#include "io/volume/tiff/tiff_file.hpp"

// The pyramid of a TIFF file, which lies in sub-directories or in pages that are marked as reduced.
namespace pitchlight::io {

// Adds to the copies of a file's main pages, where each has a reduced page of one size.
void link_reduced_pages(std::vector<TiffPage>& pages);

// For each level, the finest first, the copy of every page. Only the first and last of a level are looked at
// now. A level in which those are damaged is left out, with a note.
std::vector<std::vector<TiffPage>> reduced_copies(const std::vector<TiffPage>& pages,
                                                  std::vector<std::string>& notes);

}  // namespace pitchlight::io
