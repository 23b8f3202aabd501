#include "bench/render_bench.hpp"

#include <algorithm>
#include <cmath>

#include "bench/baseline.hpp"
#include "bench/scenes.hpp"
#include "render/cache/voxel_cache.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "bench/gpu/gpu_baseline.hpp"
#include "cuda/cuda_device.hpp"
#endif

namespace pitchlight::bench {
namespace {

constexpr float plain_step = 0.5f, reference_step = 1.0f / 16;
constexpr int most_compared_views = 12;

// One scene, loaded into the product and into the baseline.
class Contest {
 public:
  Contest(const Setup& setup, const BenchScene& scene)
      : setup_(setup),
        scene_(scene),
        source_(setup.volumes.get(scene.volume, scene.factor)),
        lease_(load_whole(setup.device, source_)),
        renderer_(setup.device.make_renderer()),
        baseline_(make_baseline(*renderer_, lease_)),
        film_(renderer_->device()) {}

  Scene view(int index) const {
    return scene_at(scene_, source_->info().size, static_cast<double>(index) / setup_.views);
  }

  // Into the device's own memory, as in the window.
  FrameTimes draw(const Scene& scene) {
    return renderer_->render(scene, lease_, {.image = setup_.image, .uses_extras = true}, film_);
  }

  // As the window does after its first picture. Returns the bytes that this took for each byte of voxels.
  double use_spare_memory() {
    lease_.cache()->use_spare_memory(lease_, view(0));
    return static_cast<double>(lease_.cache()->account().extra_bytes) /
           static_cast<double>(source_->info().stored_bytes());
  }

  double draw_plain(const Scene& scene, float step = plain_step, Image* picture = nullptr) {
    // An entry a value holds a ramp exactly; a spike's corrected opacity curves between them.
    const int entries = scene_.spike ? 255 * 16 + 1 : 256;
    return baseline_->draw(plain_params(scene, source_->info().size, setup_.image, step),
                           plain_table(scene, step, entries), picture);
  }

  // Each is a mean over all views, after one frame that is not counted.
  double product_ms(const std::function<void(Scene&)>& change = {}) {
    return mean_over_views([&](Scene scene) {
      if (change) change(scene);
      return draw(scene).march_ms;
    });
  }
  double plain_ms() {
    return mean_over_views([&](const Scene& scene) { return draw_plain(scene); });
  }

  std::optional<double> product_fetches() {
    if (!baseline_->count_product_fetches(view(0), setup_.image)) return std::nullopt;
    return mean_over_views(
        [&](const Scene& scene) { return *baseline_->count_product_fetches(scene, setup_.image); });
  }

  Image product_picture(const Scene& scene) {
    draw(scene);
    return film_.image();
  }

  // The same views of the volume as the window would stream it, once each has its bricks.
  std::pair<double, double> bricked_ms_and_db() {
    VoxelRequest request = lease_.request();
    request.streamed = request.drawing.window = true;
    const Lease bricks = std::make_shared<VoxelCache>(renderer_->device())->load(request);
    const std::unique_ptr<Renderer> renderer = setup_.device.make_renderer();
    const auto draw_bricks = [&](const Scene& scene) {
      while (true) {
        const FrameTimes times =
            renderer->render(scene, bricks, {.image = setup_.image, .fetching = Fetching::watching}, film_);
        if (renderer->detail().complete()) return times.march_ms;
        if (renderer->detail().crowded)
          throw OutOfMemory("The bricks of " + scene_.name + " do not fit in memory.");
        bricks.await_bricks(1000);
      }
    };
    mean_over_views(draw_bricks);
    double worst = most_db;
    for (const Scene& scene : compared_views()) {
      draw_bricks(scene);
      worst = std::min(worst, psnr_db(film_.image(), plain_picture(scene)));
    }
    return {mean_over_views(draw_bricks), worst};
  }

  Image plain_picture(const Scene& scene, float step = plain_step) {
    Image picture;
    draw_plain(scene, step, &picture);
    return picture;
  }

  std::vector<Scene> compared_views() const {
    std::vector<Scene> scenes;
    // One more than an even share, so that the views do not all repeat the box's symmetry.
    const int spacing = setup_.views <= most_compared_views ? 1 : setup_.views / most_compared_views + 1;
    for (int index = 0; index < setup_.views; index += spacing) scenes.push_back(view(index));
    return scenes;
  }

  double worst_db() {
    double worst = most_db;
    for (const Scene& scene : compared_views())
      worst = std::min(worst, psnr_db(product_picture(scene), plain_picture(scene)));
    return worst;
  }

  static constexpr double most_db = 99;  // JSON has no infinity.

 private:
  template <class Measure>
  double mean_over_views(Measure measure) {
    measure(view(-1));
    double sum = 0;
    for (int index = 0; index < setup_.views; ++index) sum += measure(view(index));
    return sum / setup_.views;
  }

  const Setup& setup_;
  BenchScene scene_;
  std::shared_ptr<const VolumeSource> source_;
  Lease lease_;
  std::unique_ptr<Renderer> renderer_;
  std::unique_ptr<Baseline> baseline_;
  Film film_;
};

Table race(const Setup& setup, std::string name, const std::vector<BenchScene>& scenes) {
  Table table{std::move(name)};
  double log_sum = 0, lean_log_sum = 0;
  for (const BenchScene& scene : scenes) {
    if (scene.factor > 1 && !setup.device.is_gpu()) continue;
    Contest contest(setup, scene);
    const double plain = contest.plain_ms(), lean = contest.product_ms(), extra = contest.use_spare_memory();
    const double product = extra > 0 ? contest.product_ms() : lean;
    log_sum += std::log(plain / product);
    lean_log_sum += std::log(plain / lean);
    Row row{{"scene", scene.name},
            {"plain_ms", plain},
            {"pitchlight_ms", product},
            {"speedup", plain / product},
            {"worst_db", contest.worst_db()},
            {"extra_bytes_per_byte", extra},
            {"lean_ms", lean},
            {"lean_speedup", plain / lean}};
    if (const auto fetches = contest.product_fetches())
      row.push_back({"gigafetches_per_s", *fetches / lean / 1e6});
    table.rows.push_back(std::move(row));
  }
  const auto count = static_cast<double>(table.rows.size());
  table.summary = {{"geometric_mean_speedup", std::exp(log_sum / count)},
                   {"geometric_mean_lean_speedup", std::exp(lean_log_sum / count)}};
  return table;
}

double gpu_bytes_in_use([[maybe_unused]] const Device& device) {
#if PITCHLIGHT_HAS_CUDA
  const cuda::MemoryUse use = cuda::context_of(device).memory();
  return static_cast<double>(use.total - use.free);
#else
  throw std::logic_error("this build has no GPU to measure");
#endif
}

}  // namespace

Table bench_scenes(const Setup& setup) {
  Table table = race(setup, "scenes", main_scenes());
#if PITCHLIGHT_HAS_CUDA
  if (setup.device.is_gpu()) {
    table.summary.push_back(
        {"peak_gigafetches_per_s",
         measure_fetch_peak(load_whole(setup.device, setup.volumes.get("engine"))) / 1e9});
  }
#endif
  return table;
}

Table bench_modes(const Setup& setup) {
  return race(setup, "modes", mode_scenes());
}

Table bench_spike(const Setup& setup) {
  Contest contest(setup, spike_scene());
  double plain_db = Contest::most_db, product_db = Contest::most_db;
  for (const Scene& scene : contest.compared_views()) {
    const Image reference = contest.plain_picture(scene, reference_step);
    plain_db = std::min(plain_db, psnr_db(contest.plain_picture(scene), reference));
    product_db = std::min(product_db, psnr_db(contest.product_picture(scene), reference));
  }
  const double plain = contest.plain_ms(), product = contest.product_ms();
  return {"spike",
          {{{"scene", "spike"},
            {"plain_ms", plain},
            {"pitchlight_ms", product},
            {"speedup", plain / product},
            {"plain_worst_db", plain_db},
            {"pitchlight_worst_db", product_db}}}};
}

Table bench_light(const Setup& setup) {
  const auto shadowed = [](Scene& scene) { scene.light.shadows = scene.light.occlusion = true; };
  const auto one_sample = [](Scene& scene) {
    scene.mode = RenderMode::cinematic;
    scene.cinematic.samples = 1;
  };
  Table table{"light"};
  for (const BenchScene& scene : main_scenes()) {
    if (scene.factor > 1 && !setup.device.is_gpu()) continue;
    Contest contest(setup, scene);
    contest.use_spare_memory();
    const double without = contest.product_ms(), with = contest.product_ms(shadowed);
    Scene edited = contest.view(0);
    shadowed(edited);
    edited.layers.front().transfer.opacities.front().value += 1;
    table.rows.push_back({{"scene", scene.name},
                          {"headlight_ms", without},
                          {"shadows_ms", with},
                          {"in_headlight_frames", with / without},
                          {"rebuild_ms", contest.draw(edited).prepare_ms},
                          {"cinematic_sample_ms", contest.product_ms(one_sample)}});
  }
  return table;
}

Table bench_bricks(const Setup& setup) {
  Table table{"bricks"};
  for (const BenchScene& scene : main_scenes()) {
    if (scene.factor > 1 && !setup.device.is_gpu()) continue;
    Contest contest(setup, scene);
    const auto [bricked, worst_db] = contest.bricked_ms_and_db();
    const double dense = contest.product_ms();
    table.rows.push_back({{"scene", scene.name},
                          {"dense_ms", dense},
                          {"bricked_ms", bricked},
                          {"in_dense_frames", bricked / dense},
                          {"worst_db", worst_db}});
  }
  return table;
}

Table bench_editing(const Setup& setup) {
  Table table{"editing"};
  for (const BenchScene& bench_scene : main_scenes()) {
    if (bench_scene.factor == 1) continue;
    Contest contest(setup, bench_scene);
    Scene scene = contest.view(0);
    contest.draw(scene);
    // Drags the ramp's foot nearly all the way to its top.
    constexpr int moves = 40;
    std::vector<double> times(moves);
    for (double& ms : times) {
      scene.layers.front().transfer.opacities.front().value +=
          (bench_scene.high - bench_scene.low) / (moves + 1);
      ms = contest.draw(scene).prepare_ms;
    }
    const double plain = contest.plain_ms(), longest = std::ranges::max(times);
    table.rows.push_back({{"scene", bench_scene.name},
                          {"median_rebuild_ms", median(times)},
                          {"longest_rebuild_ms", longest},
                          {"plain_ms", plain},
                          {"longest_in_plain_frames", longest / plain}});
  }
  return table;
}

Table bench_growth(const Setup& setup) {
  constexpr double mebibyte = 1 << 20;
  const BenchScene scene = main_scenes().at(1);
  Table table{"growth"};
  constexpr ImageSize small{1920, 1080}, large{3840, 2160};
  // The film takes its memory now, which is not the volume's.
  Film film(setup.device.shared_from_this());
  film.load({large}, nullptr);
  for (const int factor : {1, 2, 4, 8}) {
    const auto source = setup.volumes.get(scene.volume, factor);
    const Size3 size = source->info().size;
    const double before = gpu_bytes_in_use(setup.device);
    const std::unique_ptr<Renderer> renderer = setup.device.make_renderer();
    Lease lease;
    try {
      lease = load_whole(setup.device, source);
    } catch (const OutOfMemory&) {
      if (table.rows.empty()) throw;
      table.summary = {{"too_large_for_this_gpu", to_string(size)}};
      break;
    }
    Scene before_edit =
        scene_at(scene, size, 0);  // Its frame allocates the grid, which is no part of a rebuild.
    before_edit.layers.front().transfer.opacities.front().value += 1;
    renderer->render(before_edit, lease, {small}, film);
    const double rebuild_ms = renderer->render(scene_at(scene, size, 0), lease, {small}, film).prepare_ms;
    const auto mean_ms = [&](ImageSize image) {
      double sum = 0;
      for (int view = 0; view < setup.views; ++view)
        sum +=
            renderer->render(scene_at(scene, size, 1.0 * view / setup.views), lease, {image}, film).march_ms;
      return sum / setup.views;
    };
    const double small_ms = mean_ms(small), large_ms = mean_ms(large),
                 bytes = gpu_bytes_in_use(setup.device) - before;
    table.rows.push_back({{"size", to_string(size)},
                          {"1080p_ms", small_ms},
                          {"4k_ms", large_ms},
                          {"rebuild_ms", rebuild_ms},
                          {"gpu_mib", bytes / mebibyte},
                          {"bytes_per_voxel_byte", bytes / static_cast<double>(size.voxels())}});
  }
  return table;
}

}  // namespace pitchlight::bench
