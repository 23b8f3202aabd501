#pragma once

#include <bit>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

#include "render/volume/volume_info.hpp"

namespace pitchlight {

// Where the voxels of one selection lie in an uncompressed file. All in bytes.
struct FileLayout {
  std::uint64_t offset = 0;
  std::uint64_t voxel_stride = 0;  // More than a voxel's size where channels are interleaved.
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;

  bool operator==(const FileLayout&) const = default;
};

struct DeviceVoxels;
class LevelStore;
class VolumeSource;

// A volume at one resolution. Its voxel i lies at index `i * scale + offset` of the finest level.
struct Level {
  std::shared_ptr<const VolumeSource> source;  // With the finest level's type, channels and time steps.
  glm::dvec3 scale{1.0}, offset{0.0};
};

// Stored voxels, read a region at a time and from any number of threads at once.
class VolumeSource {
 public:
  virtual ~VolumeSource() = default;

  virtual const VolumeInfo& info() const = 0;

  // As info(), with the matrix and the notes of one time step. Throws InputError where that step is damaged.
  virtual VolumeInfo info_at(std::uint64_t /*frame*/) const { return info(); }

  // The order of the bytes that read() delivers. Swapping is left to the GPU.
  virtual std::endian byte_order() const { return std::endian::native; }

  // Fills `out`, which holds exactly the region, with tightly packed voxels of info().type. Throws InputError
  // where the data cannot be had, for example from a file that has shrunk. A slow source heeds `stop`.
  void read(const Region& region, Selection selection, std::span<std::byte> out,
            const std::stop_token& stop = {}) const;

  // Empty where the voxels are decoded or generated instead of streamed from one file.
  virtual std::optional<FileLayout> file_layout(Selection /*selection*/) const { return std::nullopt; }

  // Null unless they lie in a GPU's memory, from where they are uploaded without a visit to the host.
  virtual const DeviceVoxels* on_device() const { return nullptr; }

  // The least that is decoded to read one voxel.
  virtual Size3 chunk_size() const { return {1, 1, 1}; }
  // The coarser copies that the file itself holds, the finest first.
  virtual std::vector<Level> levels() const { return {}; }
  // Where levels that are built from it can be kept for another time. Null where they cannot.
  virtual std::shared_ptr<LevelStore> level_store() const { return nullptr; }

  // Of a segmentation whose segments overlap: the same grid, with `label_sets`. Null for any other volume.
  virtual std::shared_ptr<const VolumeSource> overlaps() const { return nullptr; }
  // The source that was opened from files: this one, or the one that it is worked out from.
  virtual const VolumeSource& origin() const { return *this; }

 private:
  // The region lies in the volume, and is not empty.
  virtual void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                           const std::stop_token& stop) const = 0;
};

using SharedSource = std::shared_ptr<const VolumeSource>;

// The exact stored value of one voxel, before slope and intercept.
double read_voxel(const VolumeSource& source, Selection selection, Index3 voxel);

// The physical values of some of a source's voxels. NaN stands for padding and for what is not finite.
void decode_physical(const VolumeSource& source, std::span<const std::byte> stored, std::span<double> values);

// Reads one slice in runs of rows that stay in a core's cache.
void read_in_pieces(const VolumeSource& source, Selection selection, std::uint64_t z,
                    const std::function<void(std::span<const std::byte>)>& take);

// Throws InputError for a channel or a frame that the volume does not have.
void check_selection(const VolumeInfo& info, Selection selection);

}  // namespace pitchlight
