#include <algorithm>
#include <cmath>

#include "cuda/cuda_device.hpp"
#include "cuda/draw/gradient_kernels.hpp"
#include "render/cache/extras.hpp"

namespace pitchlight::cuda {
namespace {

class HalfArray : public Handle<cudaArray_t, cudaFreeArray> {
 public:
  explicit HalfArray(Size3 size) {
    const cudaChannelFormatDesc format{16, 16, 16, 16, cudaChannelFormatKindFloat};
    check(cudaMalloc3DArray(&raw_, &format, {size.x, size.y, size.z}, cudaArraySurfaceLoadStore),
          "cudaMalloc3DArray of " + binary_size(size.voxels() * StoredGradients::voxel_bytes));
  }
};

// A step across all but the wild values is 1,024 of these, which leaves half floats room on either side.
float unit_for(const Field& field) {
  const ValueRange bulk = field.contents()->bulk;
  const double width =
      std::abs(field.format().physical_to_value(bulk.high) - field.format().physical_to_value(bulk.low));
  return static_cast<float>(std::clamp(width / 1024, 1e-30, 1e30));
}

class CudaGradients final : public StoredGradients {
 public:
  CudaGradients(std::shared_ptr<const Context> context, const Field& field)
      : context_(std::move(context)), unit_(unit_for(field)), array_(field.source().info().size) {
    const SurfaceObject surface(array_.get());
    const TextureView nearest = field.texture(false);
    launch_store_gradients(nearest.object, to_int3(field.source().info().size), unit_, surface.get(),
                           context_->stream().get());
    context_->stream().wait();
  }

  GradientView view() const override { return {texture_.get(), unit_}; }

 private:
  std::shared_ptr<const Context> context_;
  float unit_;
  HalfArray array_;
  TextureObject texture_{array_.get(), clamped_texture(cudaFilterModeLinear, false)};
};

}  // namespace

std::unique_ptr<StoredGradients> store_gradients(std::shared_ptr<const Context> context, const Field& field) {
  return std::make_unique<CudaGradients>(std::move(context), field);
}

}  // namespace pitchlight::cuda
