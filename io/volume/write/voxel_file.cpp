#include "io/volume/write/voxel_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "io/base/whole_file.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight::io {

VoxelFile::VoxelFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_.get() < 0) fail_to_write(path_, errno);
}

void VoxelFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail_to_write(path_, errno);
    offset += written;
    bytes = bytes.subspan(written);
  }
}

void VoxelFile::write(std::uint64_t offset, const Region& whole, const VoxelBox& box) const {
  const Size3 size = box.region.size;
  const Counts3 at = counts_of(box.region.origin) - counts_of(whole.origin);
  const std::uint64_t voxel_bytes = box.voxels.size() / size.voxels(), row_bytes = size.x * voxel_bytes;
  const std::uint64_t joined = size.x < whole.size.x ? 1 : size.y < whole.size.y ? size.y : size.y * size.z;
  for (std::uint64_t row = 0; row < size.y * size.z; row += joined) {
    const std::uint64_t voxel =
        ((at.z + row / size.y) * whole.size.y + at.y + row % size.y) * whole.size.x + at.x;
    write(offset + voxel * voxel_bytes, std::span(box.voxels).subspan(row * row_bytes, joined * row_bytes));
  }
}

void VoxelFile::wait_for_disk() const {
  if (fdatasync(descriptor_.get()) != 0) fail_to_write(path_, errno);
}

}  // namespace pitchlight::io
