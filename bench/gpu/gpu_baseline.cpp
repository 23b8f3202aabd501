#include "bench/gpu/gpu_baseline.hpp"

#include <cuda_runtime.h>

#include "bench/gpu/kernels.hpp"
#include "bench/table.hpp"
#include "cuda/cuda_device.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight::bench {
namespace {

using cuda::check;

class TableArray : public cuda::Handle<cudaArray_t, cudaFreeArray> {
 public:
  explicit TableArray(std::size_t entries) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
    check(cudaMallocArray(&raw_, &format, entries), "cudaMallocArray");
  }
};

template <class Launch>
double time_ms(const cuda::Stream& stream, Launch launch) {
  const cuda::Event start, end;
  start.record(stream);
  launch();
  end.record(stream);
  end.wait();
  return end.ms_since(start);
}

class GpuBaseline final : public Baseline {
 public:
  GpuBaseline(Renderer& renderer, const Lease& lease)
      : renderer_(renderer),
        lease_(lease),
        stream_(cuda::context_of(*renderer.device()).stream()),
        volume_(lease.field(lease.fields().front())->texture(true).object) {}

  double draw(const PlainParams& params, const std::vector<kernel::Tint>& table, Image* picture) override {
    const TableArray array(table.size());
    const std::size_t bytes = table.size() * sizeof(kernel::Tint);
    check(cudaMemcpy2DToArrayAsync(array.get(), 0, 0, table.data(), bytes, bytes, 1, cudaMemcpyHostToDevice,
                                   stream_.get()),
          "cudaMemcpy2DToArrayAsync");
    cudaTextureDesc settings{};
    for (cudaTextureAddressMode& mode : settings.addressMode) mode = cudaAddressModeClamp;
    settings.filterMode = cudaFilterModeLinear;
    const cuda::TextureObject texture(array.get(), settings);
    const ImageSize size{params.width, params.height};
    pixels_.reserve(size.pixels());
    stream_.wait();

    const double ms = time_ms(stream_, [&] {
      launch_plain(params, volume_, texture.get(), static_cast<int>(table.size()),
                   reinterpret_cast<std::uint32_t*>(pixels_.data()), stream_.get());
    });
    if (picture != nullptr) {
      *picture = Image(size);
      pixels_.read(picture->pixels, stream_);
    }
    return ms;
  }

  std::optional<double> count_product_fetches(const Scene& scene, ImageSize size) override {
    cuda::DeviceBuffer<std::uint64_t> count(1);
    count.clear(stream_);
    const StackPlan plan = renderer_.plan(scene, lease_, {size});
    launch_fetch_count(plan.params.view, plan.fields.layers[0], volume_, count.data(), stream_.get());
    return static_cast<double>(count.read(stream_).front());
  }

 private:
  Renderer& renderer_;
  Lease lease_;
  const cuda::Stream& stream_;
  cudaTextureObject_t volume_;
  cuda::DeviceBuffer<Rgba8> pixels_;
};

}  // namespace

std::unique_ptr<Baseline> make_gpu_baseline(Renderer& renderer, const Lease& lease) {
  return std::make_unique<GpuBaseline>(renderer, lease);
}

double measure_fetch_peak(const Lease& lease) {
  const cuda::Stream& stream = cuda::context_of(*lease.cache()->device()).stream();
  const cudaTextureObject_t volume = lease.field(lease.fields().front())->texture(true).object;
  const cuda::DeviceBuffer<float> sink(1);
  return median_of(9, [&] {
    double fetches = 0;
    const double ms =
        time_ms(stream, [&] { fetches = launch_fetch_peak(volume, sink.data(), stream.get()); });
    return fetches / ms * 1000;
  });
}

}  // namespace pitchlight::bench
