#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/base/progress.hpp"
#include "render/volume/volume_source.hpp"

// The ids in a segmentation, and the small numbers that stand for them in a texture.
namespace pitchlight {

using LabelId = std::uint64_t;  // 0 is the background, as are negative values and NaN in a file.

inline constexpr std::uint64_t most_labels = 1 << 24;  // A float holds every number up to here.

// The ids that a segmentation holds, in rising order. Reads all of it on all cores, and throws InputError for
// a value that is no id.
std::vector<LabelId> find_label_ids(const VolumeSource& source, Selection selection,
                                    const Progress& progress = {});

LabelId read_label(const VolumeSource& source, Selection selection, Index3 voxel);

// Whether each id can be its own number. Otherwise an id's number is its place among those found, from 1.
bool ids_are_numbers(const VolumeInfo& labels);
VoxelType number_type(const VolumeInfo& labels);

// The segmentation with numbers in place of these ids.
std::shared_ptr<const VolumeSource> numbered(std::shared_ptr<const VolumeSource> labels,
                                             std::vector<LabelId> ids);

// A mask with the scan's shape and no geometry of its own lies on the scan's grid.
VolumeInfo placed_over(VolumeInfo labels, const VolumeInfo& scan);

// Throws InputError where a segmentation lies apart from the scan, or has other time steps.
void check_labels_fit(const VolumeInfo& labels, const VolumeInfo& scan);

// What to tell the user of a segmentation with several channels. Empty for any other.
std::string label_channels_note(const VolumeInfo& labels);

}  // namespace pitchlight
