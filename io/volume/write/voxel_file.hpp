#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "os/process.hpp"
#include "render/levels/pooling.hpp"

namespace pitchlight::io {

// A file that any number of threads write in any order. It keeps what it held. Every failure is an
// InputError.
class VoxelFile {
 public:
  explicit VoxelFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  // Puts a box in its place in `whole`, which lies tightly packed from `offset` on.
  void write(std::uint64_t offset, const Region& whole, const VoxelBox& box) const;
  void wait_for_disk() const;

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace pitchlight::io
