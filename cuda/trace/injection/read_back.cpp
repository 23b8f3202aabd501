#include "cuda/trace/injection/read_back.hpp"

#include <memory>
#include <thread>

#include "cuda/trace/injection/driver.hpp"
#include "cuda/trace/injection/host_memory.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::uint64_t batch_bytes = std::uint64_t{8} << 20;

// A failure to destroy either leaves nothing to be done.
using OwnEvent =
    std::unique_ptr<CUevent_st, decltype([](CUevent event) { std::ignore = driver().destroy_event(event); })>;
using OwnStream =
    std::unique_ptr<CUstream_st,
                    decltype([](CUstream stream) { std::ignore = driver().destroy_stream(stream); })>;

bool is_pageable(std::uint64_t address) {
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void* answer = &type;
  return driver().describe_pointer(1, &attribute, &answer, address) != CUDA_SUCCESS || type == 0;
}

bool read_pageable(const Rows& rows, std::span<std::byte> out) {
  for (std::uint64_t row = 0; row < rows.size.y * rows.size.z; ++row) {
    if (!read_host(rows.at(row % rows.size.y, row / rows.size.y),
                   out.subspan(row * rows.size.x, rows.size.x)))
      return false;
  }
  return true;
}

bool read_through_cuda(std::uint64_t array, const Rows& rows, std::span<std::byte> out, CUstream stream) {
  CUDA_MEMCPY3D copy{};
  if (array != 0) {
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = as_pointer<CUarray>(array);
    copy.srcXInBytes = rows.start % rows.row_step;
    copy.srcY = rows.start % rows.slice_step / rows.row_step;
    copy.srcZ = rows.start / rows.slice_step;
  } else {
    const bool one_row = rows.size.y * rows.size.z == 1;
    copy.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
    copy.srcDevice = rows.start;
    copy.srcPitch = one_row ? rows.size.x : rows.row_step;
    copy.srcHeight = rows.size.z == 1 ? rows.size.y : rows.slice_step / rows.row_step;
  }
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = out.data();
  copy.dstPitch = copy.WidthInBytes = rows.size.x;
  copy.dstHeight = copy.Height = rows.size.y;
  copy.Depth = rows.size.z;
  return driver().copy(&copy, stream) == CUDA_SUCCESS && driver().await_stream(stream) == CUDA_SUCCESS;
}

}  // namespace

Omission await(std::uint64_t stream, std::chrono::milliseconds patience) {
  CUevent created = nullptr;
  if (driver().create_event(&created, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS) return Omission::unreadable;
  const OwnEvent event(created);
  if (driver().record_event(created, as_pointer<CUstream>(stream)) != CUDA_SUCCESS)
    return Omission::unreadable;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  CUresult state = CUDA_SUCCESS;
  while ((state = driver().query_event(created)) == CUDA_ERROR_NOT_READY) {
    if (std::chrono::steady_clock::now() > deadline) return Omission::stream_busy;
    std::this_thread::yield();
  }
  return state == CUDA_SUCCESS ? Omission::none : Omission::unreadable;
}

Omission read_back(std::uint64_t array, const Rows& rows,
                   const std::function<Omission(std::span<const std::byte>)>& take) {
  CUstream created = nullptr;
  if (driver().create_stream(&created, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS) return Omission::unreadable;
  const OwnStream stream(created);
  const bool pageable = array == 0 && is_pageable(rows.start);
  const copy3d::Triple all = rows.size;
  copy3d::Triple batch{std::min(all.x, batch_bytes)};
  batch.y = std::min(all.y, batch_bytes / batch.x);
  batch.z = std::min(all.z, batch_bytes / (batch.x * batch.y));
  std::vector<std::byte> buffer(batch.x * batch.y * batch.z);
  for (std::uint64_t z = 0; z < all.z; z += batch.z) {
    for (std::uint64_t y = 0; y < all.y; y += batch.y) {
      for (std::uint64_t x = 0; x < all.x; x += batch.x) {
        const Rows part{
            {std::min(batch.x, all.x - x), std::min(batch.y, all.y - y), std::min(batch.z, all.z - z)},
            rows.at(y, z) + x,
            rows.row_step,
            rows.slice_step};
        const auto out = std::span(buffer).first(part.bytes());
        if (!(pageable ? read_pageable(part, out) : read_through_cuda(array, part, out, created)))
          return Omission::unreadable;
        if (const Omission omission = take(out); omission != Omission::none) return omission;
      }
    }
  }
  return Omission::none;
}

}  // namespace pitchlight::trace
