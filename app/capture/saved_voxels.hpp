#pragma once

#include "cuda/trace/capture.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/raw/guess_type.hpp"
#include "render/base/region.hpp"

namespace pitchlight {

// One snapshot of a capture. The file must outlive it.
class SavedBytes final : public io::Bytes {
 public:
  SavedBytes(const io::Bytes& file, const trace::Saved& runs);

  std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, std::span<std::byte> out) const override;

  // The guesser counts voxels from the end of a file, and a copy may stop in the middle of one.
  std::vector<io::SampleBlock> sample_from_start() const;

 private:
  const io::Bytes& file_;
  trace::Saved runs_;
  std::vector<std::uint64_t> ends_;  // Of each run, within the snapshot.
  std::uint64_t size_ = 0;
};

// Bytes, where the format is not known.
copy3d::Format shown_format(const trace::CapturedVolume& volume);
Size3 size_of(const trace::CapturedVolume& volume);

// Half floats are given as uint16, which they resemble.
io::VoxelCoding coding_of(copy3d::Format format);
copy3d::Format format_of(io::VoxelCoding coding);
std::string name_of(copy3d::Format format);  // "float32", or "4 x uint8"

// One value for each element: the mean of its channels.
std::vector<float> decode_elements(std::span<const std::byte> bytes, copy3d::Format format);
std::vector<float> read_elements(const io::Bytes& bytes, copy3d::Format format, std::uint64_t first,
                                 std::uint64_t count);

}  // namespace pitchlight
