#pragma once

#include "copy3d/copy3d.hpp"
#include "render/base/image.hpp"
#include "render/volume/device_voxels.hpp"

// A caller's arrays in GPU memory. These functions change the calling thread's device.
namespace pitchlight::cuda {

bool is_device_memory(const void* pointer);  // False where CUDA cannot start.

// Waits for the work that a caller's stream has been given so far.
void await_producer(void* stream);

// Throws InputError unless all of the voxels lie on the GPU that Pitchlight draws with. `owner` is kept for
// as long as the source is.
SharedSource device_array(VolumeInfo info, const ArrayLayout& layout, std::shared_ptr<const void> owner = {});

// With its voxels as they are now, in device memory of its own.
SharedSource snapshot_on_device(const VolumeSource& source);

// A cudaArray has no addresses, so it is read from a tightly packed copy.
struct LinearCopy {
  std::shared_ptr<const void> elements;
  cudaChannelFormatDesc format;
  copy3d::Extent extent;
};

LinearCopy linear_copy_of(cudaArray_t array);

void write_rows(const Image& band, void* first_row, std::uint64_t pitch);

}  // namespace pitchlight::cuda
