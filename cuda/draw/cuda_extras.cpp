#include <algorithm>
#include <cmath>

#include "cuda/cuda_device.hpp"
#include "cuda/draw/extra_kernels.hpp"
#include "render/cache/extras.hpp"

namespace pitchlight::cuda {
namespace {

class ExtraArray : public Handle<cudaArray_t, cudaFreeArray> {
 public:
  ExtraArray(Size3 size, const cudaChannelFormatDesc& format) {
    check(cudaMalloc3DArray(&raw_, &format, {size.x, size.y, size.z}, cudaArraySurfaceLoadStore),
          "cudaMalloc3DArray of " +
              binary_size(size.voxels() * (format.x + format.y + format.z + format.w) / 8));
  }
};

cudaChannelFormatDesc format_for(const std::vector<const Field*>& fields) {
  if (fields.size() == 1) return {16, 16, 16, 16, cudaChannelFormatKindFloat};
  const int bits = 8 * static_cast<int>(bytes_of(fields.front()->format().texel)),
            more = fields.size() > 2 ? bits : 0;
  return {bits, bits, more, more, cudaChannelFormatKindUnsigned};
}

// A step across all but the wild values is 1,024 of these, which leaves half floats room on either side.
float unit_for(const Field& field) {
  const ValueRange bulk = field.contents()->bulk;
  const double width =
      std::abs(field.format().physical_to_value(bulk.high) - field.format().physical_to_value(bulk.low));
  return static_cast<float>(std::clamp(width / 1024, 1e-30, 1e30));
}

class CudaExtra final : public Extra {
 public:
  CudaExtra(std::shared_ptr<const Context> context, const std::vector<const Field*>& fields)
      : context_(std::move(context)),
        array_(fields.front()->source().info().size, format_for(fields)),
        texture_(array_.get(), clamped_texture(cudaFilterModeLinear, fields.size() > 1)) {
    const SurfaceObject surface(array_.get());
    const TextureView first = fields.front()->texture(false);
    if (fields.size() == 1) {
      unit_ = unit_for(*fields.front());
      launch_store_gradients(first.object, first.size, unit_, surface.get(), context_->stream().get());
    } else {
      Channels channels{{}, static_cast<int>(fields.size()), first.size, first.texel};
      for (int i = 0; i < channels.count; ++i) channels.nearest[i] = fields[i]->texture(false).object;
      launch_pack_channels(channels, surface.get(), context_->stream().get());
    }
    context_->stream().wait();
  }

  ExtraView view() const override { return {texture_.get(), unit_}; }

 private:
  std::shared_ptr<const Context> context_;
  float unit_ = 0;
  ExtraArray array_;
  TextureObject texture_;
};

}  // namespace

std::unique_ptr<Extra> make_extra(std::shared_ptr<const Context> context,
                                  const std::vector<const Field*>& fields) {
  return std::make_unique<CudaExtra>(std::move(context), fields);
}

}  // namespace pitchlight::cuda
