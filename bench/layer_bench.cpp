#include "bench/layer_bench.hpp"

#include <algorithm>

#include "bench/scenes.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/frame/renderer.hpp"
#include "render/scene/layer_edits.hpp"

namespace pitchlight::bench {
namespace {

constexpr int channel_count = 4;

// Channels that are one volume, each rolled a little further along x, so that they overlap nearly everywhere.
// Or labels of its two densest materials.
class Layered final : public VolumeSource {
 public:
  Layered(SharedSource bytes, bool labels)
      : bytes_(std::move(bytes)), labels_(labels), info_(bytes_->info()) {
    info_.channels = labels ? 1 : channel_count;
  }

  const VolumeInfo& info() const override { return info_; }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override {
    const std::uint64_t width = info_.size.x, roll = selection.channel * width / 128;
    std::vector<std::byte> rows(width * region.size.y * region.size.z);
    bytes_->read({{0, region.origin.y, region.origin.z}, {width, region.size.y, region.size.z}}, {}, rows,
                 stop);
    for (std::size_t row = 0; row < region.size.y * region.size.z; ++row) {
      const std::span whole = std::span(rows).subspan(row * width, width);
      std::ranges::rotate(whole, whole.begin() + static_cast<std::ptrdiff_t>(roll));
      std::ranges::copy(whole.subspan(region.origin.x, region.size.x), &out[row * region.size.x]);
    }
    if (labels_) std::ranges::transform(out, out.begin(), label_of);
  }

  static std::byte label_of(std::byte value) {
    return value >= std::byte{200} ? std::byte{2} : value >= std::byte{100} ? std::byte{1} : std::byte{0};
  }

  SharedSource bytes_;
  bool labels_;
  VolumeInfo info_;
};

struct Stack {
  int channels = 1;
  bool labels = false;
};

// The channels share the opacity of one, so that rays go as deep.
Scene layered(Scene scene, Stack stack) {
  Layer model = scene.layers.front();
  if (!is_projection(scene.mode)) model.transfer.opacity_unit *= stack.channels;
  scene.layers.clear();
  for (; model.channel < static_cast<std::uint64_t>(stack.channels); ++model.channel) {
    if (stack.channels > 1) model.transfer = tinted(model.transfer, unused_tint(scene.layers));
    scene.layers.push_back(model);
  }
  if (stack.labels) scene.layers.push_back({.source = 1, .look = Look::labels});
  return scene;
}

struct Times {
  double lean, with_extras;
};

Times frame_ms(const Setup& setup, const BenchScene& bench_scene, Stack stack) {
  const SharedSource bytes = setup.volumes.get(bench_scene.volume, bench_scene.factor);
  const auto view = [&](int index) {
    return layered(scene_at(bench_scene, bytes->info().size, static_cast<double>(index) / setup.views),
                   stack);
  };
  const auto cache = std::make_shared<VoxelCache>(setup.device.shared_from_this());
  const Lease lease = cache->load(request_for(
      view(0), {std::make_shared<Layered>(bytes, false), std::make_shared<Layered>(bytes, true)}));
  const std::unique_ptr<Renderer> renderer = setup.device.make_renderer();
  Film film(renderer->device());
  const auto mean_ms = [&] {
    double sum = 0;
    for (int index = -1; index < setup.views; ++index) {
      const double ms =
          renderer->render(view(index), lease, {.image = setup.image, .uses_extras = true}, film).march_ms;
      sum += index < 0 ? 0 : ms;
    }
    return sum / setup.views;
  };
  const double lean = mean_ms();
  cache->use_spare_memory(lease, view(0));
  return {lean, cache->account().extra_bytes > 0 ? mean_ms() : lean};
}

}  // namespace

Table bench_layers(const Setup& setup) {
  Table table{"layers"};
  const auto compare = [&](const BenchScene& scene,
                           std::initializer_list<std::pair<const char*, Stack>> stacks) {
    std::optional<Times> one;
    for (const auto& [name, stack] : stacks) {
      const Times times = frame_ms(setup, scene, stack);
      if (!one) one = times;
      table.rows.push_back({{"scene", name},
                            {"ms", times.with_extras},
                            {"in_one_channel_frames", times.with_extras / one->with_extras},
                            {"lean_ms", times.lean},
                            {"lean_in_one_channel_frames", times.lean / one->lean}});
    }
  };
  compare(main_scenes().at(1), {{"one channel", {}},
                                {"two channels", {2}},
                                {"four channels", {channel_count}},
                                {"with labels", {1, true}}});
  BenchScene projection = mode_scenes().front();
  if (!setup.device.is_gpu()) projection.factor = 1;
  compare(projection, {{"mip, one channel", {}}, {"mip, four channels", {channel_count}}});
  return table;
}

}  // namespace pitchlight::bench
