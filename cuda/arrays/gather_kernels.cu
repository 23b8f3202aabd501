#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/runtime/launch.cuh"
#include "render/kernel/bricks/brick.hpp"

namespace pitchlight::cuda {
namespace {

constexpr unsigned warp_threads = 32, block_rows = 8;

template <class Bits>
__device__ void copy_voxel(const kernel::StridedVoxels& voxels, const std::byte* from, std::byte* to,
                           std::int64_t place) {
  const Bits bits = *reinterpret_cast<const Bits*>(from);
  if (sizeof(Bits) == 2 && voxels.narrow != kernel::Narrow::no) {
    reinterpret_cast<float*>(to)[place] = kernel::widened(static_cast<std::uint16_t>(bits), voxels.narrow);
  } else {
    reinterpret_cast<Bits*>(to)[place] = bits;
  }
}

// A warp a row.
template <class Bits>
__global__ void gather(kernel::StridedVoxels voxels, std::int64_t width, std::int64_t height,
                       std::int64_t count, std::byte* rows, std::int64_t pitch) {
  const std::int64_t row = std::int64_t{blockIdx.x} * block_rows + threadIdx.y;
  if (row >= count) return;
  const std::byte* from = voxels.at(0, row % height, row / height);
  std::byte* to = rows + row * pitch;
  for (std::int64_t x = threadIdx.x; x < width; x += warp_threads) {
    copy_voxel<Bits>(voxels, from + x * voxels.x, to, x);
  }
}

template <class Bits>
__global__ void gather_brick(kernel::StridedVoxels voxels, kernel::Int3 size, kernel::Int3 before,
                             std::byte* brick) {
  const kernel::Int3 at = thread_position();
  const std::byte* from =
      voxels.at(kernel::clamp(at.x - before.x, 0, size.x - 1), kernel::clamp(at.y - before.y, 0, size.y - 1),
                kernel::clamp(at.z - before.z, 0, size.z - 1));
  copy_voxel<Bits>(voxels, from, brick, (at.z * kernel::brick_side + at.y) * kernel::brick_side + at.x);
}

template <class Visit>
void visit_bits(int bytes, const Visit& visit) {
  if (bytes == 1) return visit(std::uint8_t{});
  if (bytes == 2) return visit(std::uint16_t{});
  bytes == 4 ? visit(std::uint32_t{}) : visit(std::uint64_t{});
}

}  // namespace

void launch_gather(const kernel::StridedVoxels& voxels, Size3 size, void* rows, std::uint64_t pitch,
                   cudaStream_t stream) {
  const auto whole = [](std::uint64_t count) { return static_cast<std::int64_t>(count); };
  visit_bits(voxels.bytes, [&]<class Bits>(Bits) {
    gather<Bits><<<static_cast<unsigned>(divide_up(size.y * size.z, block_rows)),
                   dim3(warp_threads, block_rows), 0, stream>>>(voxels, whole(size.x), whole(size.y),
                                                                whole(size.y * size.z),
                                                                static_cast<std::byte*>(rows), whole(pitch));
  });
  check_launch("The gathering kernel");
}

void launch_gather_brick(const kernel::StridedVoxels& voxels, Size3 size, kernel::Int3 before, void* brick,
                         cudaStream_t stream) {
  constexpr unsigned side = kernel::brick_side, rows = 4;
  const kernel::Int3 held{static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z)};
  visit_bits(voxels.bytes, [&]<class Bits>(Bits) {
    gather_brick<Bits><<<dim3(1, side / rows, side), dim3(side, rows), 0, stream>>>(
        voxels, held, before, static_cast<std::byte*>(brick));
  });
  check_launch("The kernel that gathers a brick");
}

}  // namespace pitchlight::cuda
