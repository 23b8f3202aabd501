#include "cuda/arrays/deriving_kernels.hpp"
#include "cuda/arrays/each_voxel.cuh"

namespace pitchlight::cuda {
namespace {

template <class Stored>
struct Numbering {
  DeviceRows rows;
  const std::uint64_t* ids;
  std::uint64_t count;
  std::uint32_t* numbers;

  __device__ void operator()(Index3 at, std::uint64_t place) const {
    const auto stored = rows.at<Stored>(at);
    const bool is_id = stored > 0 && std::isfinite(static_cast<double>(stored));
    const auto id = is_id ? static_cast<std::uint64_t>(stored) : 0;
    std::uint64_t first = 0;  // Of those that are greater.
    for (std::uint64_t end = is_id ? count : 0; first < end;) {
      const std::uint64_t middle = (first + end) / 2;
      ids[middle] <= id ? first = middle + 1 : end = middle;
    }
    numbers[place] = first > 0 && ids[first - 1] == id ? static_cast<std::uint32_t>(first) : 0;
  }
};

template <class Stored, class Result>
struct Masking {
  DeviceRows rows;
  const std::uint8_t* left;
  Result none;
  Result* results;

  __device__ void operator()(Index3 at, std::uint64_t place) const {
    results[place] = left[place] != 0 ? static_cast<Result>(rows.at<Stored>(at)) : none;
  }
};

template <class Stored>
struct AddingSquares {
  DeviceRows rows;
  double* squares;
  float* roots;

  __device__ void operator()(Index3 at, std::uint64_t place) const {
    const auto part = static_cast<double>(rows.at<Stored>(at));
    squares[place] += std::isfinite(part) ? part * part : NAN;
    roots[place] = static_cast<float>(sqrt(squares[place]));
  }
};

template <class Stored>
struct PoolingBlocks {
  DeviceRows rows;
  Size3 factor;
  kernel::Pooling pooling;
  Stored* results;

  // Where an axis is not halved, or the volume ends, the same voxels count again.
  __device__ static std::uint64_t along(std::uint64_t at, std::uint64_t factor, std::uint64_t size,
                                        int side) {
    return at * factor + (side != 0 && factor > 1 && at * factor + 1 < size ? 1 : 0);
  }

  __device__ void operator()(Index3 at, std::uint64_t place) const {
    Stored block[8];
    for (int i = 0; i < 8; ++i) {
      block[i] = rows.at<Stored>({along(at.x, factor.x, rows.size.x, i & 1),
                                  along(at.y, factor.y, rows.size.y, i & 2),
                                  along(at.z, factor.z, rows.size.z, i & 4)});
    }
    results[place] = kernel::pooled(block, pooling,
                                    [](Stored value) { return !std::isfinite(static_cast<double>(value)); });
  }
};

}  // namespace

void launch_numbering(const DeviceRows& rows, const std::uint64_t* ids, std::uint64_t count, void* packed,
                      cudaStream_t stream) {
  visit_type(rows.type, [&]<class Stored>(Stored) {
    launch_for_each(rows.size, Numbering<Stored>{rows, ids, count, static_cast<std::uint32_t*>(packed)},
                    stream);
  });
}

void launch_masking(const DeviceRows& rows, const std::uint8_t* left, VoxelType type, void* packed,
                    cudaStream_t stream) {
  visit_type(rows.type, [&]<class Stored>(Stored) {
    const auto launch = [&]<class Float>(Float none) {
      launch_for_each(rows.size, Masking<Stored, Float>{rows, left, none, static_cast<Float*>(packed)},
                      stream);
    };
    type == VoxelType::float32 ? launch(NAN) : launch(static_cast<double>(NAN));
  });
}

void launch_masking_labels(const DeviceRows& rows, const std::uint8_t* left, void* packed,
                           cudaStream_t stream) {
  visit_type(rows.type, [&]<class Stored>(Stored background) {
    launch_for_each(rows.size, Masking<Stored, Stored>{rows, left, background, static_cast<Stored*>(packed)},
                    stream);
  });
}

void launch_adding_squares(const DeviceRows& rows, double* squares, void* packed, cudaStream_t stream) {
  visit_type(rows.type, [&]<class Stored>(Stored) {
    launch_for_each(rows.size, AddingSquares<Stored>{rows, squares, static_cast<float*>(packed)}, stream);
  });
}

void launch_pooling(const DeviceRows& rows, Size3 factor, kernel::Pooling pooling, Size3 size, void* packed,
                    cudaStream_t stream) {
  visit_type(rows.type, [&]<class Stored>(Stored) {
    launch_for_each(size, PoolingBlocks<Stored>{rows, factor, pooling, static_cast<Stored*>(packed)}, stream);
  });
}

}  // namespace pitchlight::cuda
