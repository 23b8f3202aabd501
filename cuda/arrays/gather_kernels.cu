#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/runtime/launch.cuh"

namespace pitchlight::cuda {
namespace {

constexpr unsigned warp_threads = 32, block_rows = 8;

// A warp a row.
template <class Bits>
__global__ void gather(kernel::StridedVoxels voxels, std::int64_t width, std::int64_t height,
                       std::int64_t count, std::byte* rows, std::int64_t pitch) {
  const std::int64_t row = std::int64_t{blockIdx.x} * block_rows + threadIdx.y;
  if (row >= count) return;
  const std::byte* from = voxels.at(0, row % height, row / height);
  std::byte* to = rows + row * pitch;
  for (std::int64_t x = threadIdx.x; x < width; x += warp_threads) {
    const Bits bits = *reinterpret_cast<const Bits*>(from + x * voxels.x);
    if (sizeof(Bits) == 2 && voxels.narrow != kernel::Narrow::no) {
      reinterpret_cast<float*>(to)[x] = kernel::widened(static_cast<std::uint16_t>(bits), voxels.narrow);
    } else {
      reinterpret_cast<Bits*>(to)[x] = bits;
    }
  }
}

}  // namespace

void launch_gather(const kernel::StridedVoxels& voxels, Size3 size, void* rows, std::uint64_t pitch,
                   cudaStream_t stream) {
  const auto kernel = voxels.bytes == 1   ? gather<std::uint8_t>
                      : voxels.bytes == 2 ? gather<std::uint16_t>
                      : voxels.bytes == 4 ? gather<std::uint32_t>
                                          : gather<std::uint64_t>;
  const auto whole = [](std::uint64_t count) { return static_cast<std::int64_t>(count); };
  kernel<<<static_cast<unsigned>(divide_up(size.y * size.z, block_rows)), dim3(warp_threads, block_rows), 0,
           stream>>>(voxels, whole(size.x), whole(size.y), whole(size.y * size.z),
                     static_cast<std::byte*>(rows), whole(pitch));
  check_launch("The gathering kernel");
}

}  // namespace pitchlight::cuda
