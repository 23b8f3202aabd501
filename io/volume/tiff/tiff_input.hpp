#pragma once

#include <cstdint>
#include <span>

#include "io/volume/data/bytes.hpp"

struct tiff;
struct TIFFOpenOptions;

namespace pitchlight::io {

// Feeds a file to libtiff, and mends on the way a fault of Zeiss's LSM for which libtiff would refuse the
// file.
class TiffInput {
 public:
  explicit TiffInput(const File& file) : file_(file) {}

  // Null on failure. The file and this object must outlive the handle. With `lazy_lists`, the place of a
  // tile is read only once it is needed.
  ::tiff* open(TIFFOpenOptions* options, bool lazy_lists);

 private:
  std::int64_t read(std::span<std::byte> out) noexcept;
  std::uint64_t seek(std::uint64_t offset, int whence) noexcept;
  void mend_directory(std::span<std::byte> entries) const;

  const File& file_;
  std::uint64_t position_ = 0;
  std::uint64_t directory_bytes_ = 0;  // What a directory would take whose count of entries was read last.
};

}  // namespace pitchlight::io
