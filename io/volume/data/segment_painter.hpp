#pragma once

#include <map>
#include <mutex>

#include "io/volume/data/stored_volume.hpp"

namespace pitchlight::io {

// Gathers segments that may overlap into one volume.
class SegmentPainter {
 public:
  // `path` is for messages.
  SegmentPainter(const VolumeInfo& volume, std::filesystem::path path);

  // Voxels count in the order x, y, z, time. Threads may paint different voxels at once.
  void paint(std::uint64_t first, std::uint64_t count, std::int64_t id);

  // Gives `volume` ids of its own type, where the smallest segment has a shared voxel. If there is any such
  // voxel, it gets the overlaps too.
  void finish(StoredVolume& volume);

 private:
  using Set = std::uint16_t;

  std::span<Set> voxels() const;
  Set set_with(Set before, std::int64_t id);
  bool sort_sets();

  std::filesystem::path path_;
  std::shared_ptr<Buffer> buffer_;
  std::mutex mutex_;                                 // Guards the next two.
  std::vector<std::vector<std::int64_t>> sets_{{}};  // The ids that each stands for.
  std::map<std::vector<std::int64_t>, Set> numbers_;
};

}  // namespace pitchlight::io
