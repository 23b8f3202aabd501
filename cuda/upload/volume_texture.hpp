#pragma once

#include "copy3d/owners.hpp"
#include "cuda/runtime/context.hpp"
#include "cuda/upload/texel_kernels.hpp"

namespace pitchlight::cuda {

copy3d::Extent to_extent(Size3 size);
copy3d::Position to_position(Index3 index);
AllocationRecord allocation_record(Stage stage, const copy3d::Allocation& made, double ms);  // No pointer.

// The 3D cudaArray of one volume, and the textures that read it.
class VolumeTexture {
 public:
  // Throws InputError past the device's limits and OutOfMemory past its memory, with the numbers.
  VolumeTexture(const Context& context, const VolumeInfo& info, unsigned flags = cudaArrayDefault);

  VoxelType texel() const { return texel_; }
  Size3 size() const { return size_; }
  copy3d::AnyArray& array() { return array_; }

  // Returns floats, from 0 to 1 for integer texels.
  cudaTextureObject_t values(bool interpolate) const { return (interpolate ? linear_ : nearest_).get(); }
  // Returns the texels themselves.
  TexelTexture texels() const;

  // Fills in the array's allocation, its channel format and the marcher's texture settings, as CUDA has them.
  void describe(UploadReport& report) const;

 private:
  VoxelType texel_;
  Size3 size_;
  double allocation_ms_ = 0;
  copy3d::AnyArray array_;
  TextureObject linear_, nearest_, exact_;
};

}  // namespace pitchlight::cuda
