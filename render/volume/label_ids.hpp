#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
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
// The same for a region of one that lies in GPU memory.
std::vector<LabelId> label_ids_on_device(const VolumeSource& source, const Region& region,
                                         Selection selection);

void decode_label_ids(const VolumeSource& source, std::span<const std::byte> stored, std::span<LabelId> ids);
LabelId read_label(const VolumeSource& source, Selection selection, Index3 voxel);

// Whether each id can be its own number.
bool ids_are_numbers(const VolumeInfo& labels);
VoxelType number_type(const VolumeInfo& labels);

// The ids of a segmentation that have been met so far. Unless each is its own number, its number is its place
// among them, from 1. Any thread may call.
class LabelNumbers {
 public:
  explicit LabelNumbers(const VolumeInfo& labels)
      : name_(labels.name), own_numbers_(ids_are_numbers(labels)) {}

  std::uint32_t number_of(LabelId id);  // Throws InputError for one id too many.
  LabelId id_of(std::uint64_t number) const;
  std::size_t count() const;
  std::vector<LabelId> ids_from(std::size_t first) const;  // In the order in which they were met.

 private:
  std::string name_;
  bool own_numbers_;
  mutable std::mutex mutex_;
  std::vector<LabelId> ids_;
  std::unordered_map<LabelId, std::uint32_t> numbers_;
};

// The segmentation with numbers in place of ids. It adds the ids that it reads to `numbers`, but for labels
// on a device: theirs must all be there already, in rising order.
std::shared_ptr<const VolumeSource> numbered(std::shared_ptr<const VolumeSource> labels,
                                             std::shared_ptr<LabelNumbers> numbers);

// The source to read a segmentation's labels from, so that overlapping segments keep all of their voxels.
SharedSource with_overlaps(const SharedSource& labels);
// The ids of the segments that a voxel with this value belongs to.
std::vector<LabelId> ids_at(const VolumeInfo& labels, LabelId value);

// What to tell the user of a segmentation with several channels. Empty for any other.
std::string label_channels_note(const VolumeInfo& labels);

}  // namespace pitchlight
