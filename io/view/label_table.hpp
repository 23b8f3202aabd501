#pragma once

#include <filesystem>
#include <optional>

#include "render/layers.hpp"

namespace pitchlight {

// Gives `look` the names and colours in a table of 3D Slicer, ITK-SNAP, FreeSurfer or BIDS, a spreadsheet, or
// lines of id and name. What the table leaves out stays as it is. Returns how many labels it lists. Throws an
// InputError that names the file and the line, and then changes nothing.
std::size_t read_label_table(const std::filesystem::path& path, LabelLook& look);

// The file itself where it lists its segments, as Slicer's do. Else for NAME.nii.gz or the like: NAME.tsv as
// BIDS has it, NAME_ColorTable.ctbl as Slicer does, or NAME.ctbl. Throws InputError for a broken list.
std::optional<std::filesystem::path> label_table_of(const std::filesystem::path& segmentation);

// By its name, or for ".txt" by its content.
bool holds_label_table(const std::filesystem::path& path);

}  // namespace pitchlight
