#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/base/limits.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/data/chunked_array.hpp"
#include "io/volume/data/stored_type.hpp"
#include "io/volume/open_volume.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

// The bytes from one voxel to the next along each axis.
struct Strides {
  std::uint64_t x = 0, y = 0, z = 0, channel = 0, frame = 0;
};

// Of segments that share voxels. Each voxel, in the order of the volume's own, is a uint16 place in `sets`.
struct Overlaps {
  std::shared_ptr<const Bytes> bytes;
  std::vector<std::vector<std::uint64_t>> sets;
};

// What every reader makes of a file: a description, and where the voxels lie in a run of bytes.
struct StoredVolume {
  VolumeInfo info;  // Its type follows from `type`, in set_packed().
  StoredType type;
  std::endian order = std::endian::little;
  std::shared_ptr<const Bytes> bytes;
  std::uint64_t offset = 0;
  Strides strides;
  // Voxels that are decoded as they are read come from these instead: the array, and its coarser copies.
  std::vector<ChunkedArray> chunks;
  std::vector<std::filesystem::path> files;  // Headers and data.
  std::shared_ptr<LevelStore> level_store;   // Null where the voxels are in memory.
  std::optional<Overlaps> overlaps;

  ArrayAxes array;                    // As the file lists them. Empty where `info` and `strides` tell it all.
  std::string doubt_on_axes;          // A sentence on why the axes may be wrong. Empty where they are sure.
  std::vector<SeriesSummary> series;  // All the arrays of a file that has several.
  std::size_t shown_series = 0;
  std::string replaced_axes;  // The reader's letters, once the user has set others.

  // Sets the strides of voxels with no gaps between them, and returns how many bytes they take. `axes` is
  // made of the letters x, y, z, c and t, fastest first. Refuses, naming `path`, sizes beyond the limits.
  std::uint64_t set_packed(std::string_view axes, const std::filesystem::path& path);
};

// Serves regions of a StoredVolume. A contiguous one is a single read, straight into the caller's memory.
class StoredSource final : public VolumeSource {
 public:
  explicit StoredSource(StoredVolume volume);

  const VolumeInfo& info() const override { return volume_.info; }
  std::endian byte_order() const override { return widened_ ? std::endian::native : volume_.order; }
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override;
  std::optional<FileLayout> file_layout(Selection selection) const override;
  std::shared_ptr<LevelStore> level_store() const override { return volume_.level_store; }
  Size3 chunk_size() const override { return chunked_ ? chunked_->chunk_size() : Size3{1, 1, 1}; }
  std::vector<Level> levels() const override { return levels_; }
  SharedSource overlaps() const override { return overlaps_; }

  const StoredVolume& volume() const { return volume_; }

 private:
  std::uint64_t offset_of(Index3 voxel, Selection selection) const;
  void read_stored(const Region& region, Selection selection, std::span<std::byte> out) const;
  void read_rows(std::uint64_t offset, std::uint64_t width, std::span<std::byte> out) const;

  StoredVolume volume_;
  bool widened_;
  std::shared_ptr<const VolumeSource> chunked_;  // Null unless the volume has chunks.
  std::vector<Level> levels_;
  SharedSource overlaps_;
};

}  // namespace pitchlight::io
