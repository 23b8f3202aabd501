#pragma once

#include <bit>
#include <cstddef>
#include <functional>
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

 private:
  // The region lies in the volume, and is not empty.
  virtual void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                           const std::stop_token& stop) const = 0;
};

// The exact stored value of one voxel, before slope and intercept.
double read_voxel(const VolumeSource& source, Selection selection, Index3 voxel);

// Reads one slice in runs of rows that stay in a core's cache.
void read_in_pieces(const VolumeSource& source, Selection selection, std::uint64_t z,
                    const std::function<void(std::span<const std::byte>)>& take);

// Throws InputError for a channel or a frame that the volume does not have.
void check_selection(const VolumeInfo& info, Selection selection);

}  // namespace pitchlight
