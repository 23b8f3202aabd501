#include "bench/baseline.hpp"

#include <tbb/parallel_for.h>

#include <bit>

#include "render/base/stopwatch.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/cpu/host_texture.hpp"
#include "render/frame/view_planner.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "bench/gpu/gpu_baseline.hpp"
#endif

namespace pitchlight::bench {
namespace {

class CpuBaseline final : public Baseline {
 public:
  explicit CpuBaseline(TextureView texture) : texture_(texture) {}

  double draw(const PlainParams& params, const std::vector<kernel::Tint>& table, Image* picture) override {
    const cpu::HostTexture<std::uint8_t> volume({texture_.texels, texture_.size}, true);
    const auto look_up = [&](float value) {
      const float position = value * static_cast<float>(table.size() - 1);
      const int first = std::min(static_cast<int>(position), static_cast<int>(table.size()) - 2);
      const float fraction = position - static_cast<float>(first);
      return table[first] * (1 - fraction) + table[first + 1] * fraction;
    };
    Image image({params.width, params.height});
    const Stopwatch stopwatch;
    visit_plain_mode(params.mode, [&]<class Mode>(Mode) {
      tbb::parallel_for(0, params.height, [&](int y) {
        for (int x = 0; x < params.width; ++x)
          image.at(x, y) = std::bit_cast<Rgba8>(plain_pixel<Mode::value>(params, volume, look_up, x, y));
      });
    });
    const double ms = stopwatch.ms();
    if (picture != nullptr) *picture = std::move(image);
    return ms;
  }

 private:
  TextureView texture_;
};

}  // namespace

std::unique_ptr<Baseline> make_baseline([[maybe_unused]] Renderer& renderer, const Lease& lease) {
#if PITCHLIGHT_HAS_CUDA
  if (renderer.device()->is_gpu()) return make_gpu_baseline(renderer, lease);
#endif
  return std::make_unique<CpuBaseline>(lease.field(lease.fields().front())->texture(true));
}

Lease load_whole(const Device& device, std::shared_ptr<const VolumeSource> source) {
  const std::string name = source->info().name;
  const VoxelRequest request{{std::move(source)}};
  if (plan_memory(request, device.memory_limits(0)).streams())
    throw OutOfMemory(name + " does not fit in memory.");
  return std::make_shared<VoxelCache>(device.shared_from_this())->load(request);
}

PlainParams plain_params(const Scene& scene, Size3 size, ImageSize image, float step) {
  const Camera& camera = scene.camera;
  const CameraAxes axes = axes_of(camera);
  const double pixel = view_height(camera) / image.height;
  const glm::dvec3 across = axes.right * pixel, down = axes.up * -pixel;
  const glm::dvec3 corner =
      camera.target - camera.eye + across * (0.5 - image.width / 2.0) + down * (0.5 - image.height / 2.0);
  PlainMode mode = scene.layers.front().transfer.lighting.shade ? PlainMode::lit : PlainMode::unlit;
  if (scene.mode == RenderMode::mip) mode = PlainMode::maximum;
  if (scene.mode == RenderMode::iso) mode = PlainMode::surface;
  return {mode,
          image.width,
          image.height,
          to_vec3(camera.eye + 0.5),
          to_vec3(corner),
          to_vec3(across),
          to_vec3(down),
          to_vec3(drawn_box(size).high + 0.5),
          step,
          static_cast<float>(scene.layers.front().iso_value / 255)};
}

std::vector<kernel::Tint> plain_table(const Scene& scene, float step, int entries) {
  std::vector<kernel::Tint> table(entries);
  for (int i = 0; i < entries; ++i) {
    const double value = 255.0 * i / (entries - 1), opacity = scene.layers.front().transfer.opacity_at(value);
    table[i] = {
        to_vec3(scene.layers.front().transfer.colour_at(value)),
        static_cast<float>(scene.mode == RenderMode::dvr ? 1 - std::pow(1 - opacity, step) : opacity)};
  }
  return table;
}

}  // namespace pitchlight::bench
