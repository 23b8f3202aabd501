#include "bench/film_bench.hpp"

#include "app/engine/export/export.hpp"
#include "app/engine/open/opening.hpp"
#include "bench/scenes.hpp"
#include "io/base/temporary_folder.hpp"
#include "render/base/stopwatch.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight::bench {
namespace {

struct Subject {
  std::string name;
  Scene scene;
  Sources sources;
};

Subject subject_of(const Setup& setup, const BenchScene& scene) {
  const SharedSource source = setup.volumes.get(scene.volume, scene.factor);
  return {scene.name, scene_at(scene, source->info().size, 0.15), {source}};
}

Subject saved_subject(const std::filesystem::path& path) {
  OpenedScene opened;
  open_scene({read_scene(path), path, {}, true}, {}, {}, opened);
  return {path.stem(), opened.file.scene, opened.sources};
}

Lease lease_of(const Setup& setup, const Subject& subject) {
  return std::make_shared<VoxelCache>(setup.device.shared_from_this())
      ->load(request_for(subject.scene, subject.sources,
                         {.pixels = band_pixels(setup.image, setup.device, {})}));
}

Row converge(const Setup& setup, Subject subject) {
  constexpr double wanted_db = 45;
  constexpr int converged_samples = 2048;
  Scene& scene = subject.scene;
  scene.mode = RenderMode::cinematic;
  const Lease lease = lease_of(setup, subject);
  const std::unique_ptr<Renderer> renderer = setup.device.make_renderer();
  Film film(renderer->device());
  const auto draw = [&](int samples) {
    scene.cinematic.samples = samples;
    return renderer->render(scene, lease, {setup.image}, film).march_ms;
  };
  draw(converged_samples);
  const Image converged = film.image();
  ++scene.cinematic.seed;
  for (int samples = 1;; samples += std::max(samples / 6, 1)) {
    const double ms = draw(samples), db = psnr_db(film.image(), converged);
    if (db >= wanted_db || samples > converged_samples / 4)
      return {{"scene", subject.name},
              {"samples", static_cast<double>(samples)},
              {"ms", ms},
              {"db", std::min(db, 99.0)}};
  }
}

}  // namespace

Table bench_convergence(const Setup& setup) {
  Table table{"convergence"};
  for (const BenchScene& scene : main_scenes())
    table.rows.push_back(converge(setup, subject_of(setup, scene)));
  if (!setup.scene.empty()) table.rows.push_back(converge(setup, saved_subject(setup.scene)));
  return table;
}

Table bench_export(const Setup& setup) {
  const Subject subject =
      setup.scene.empty() ? subject_of(setup, main_scenes().front()) : saved_subject(setup.scene);
  const int frames = setup.device.is_gpu() ? 240 : setup.views;
  const Lease lease = lease_of(setup, subject);
  const io::TemporaryFolder folder;
  const Stopwatch stopwatch;
  export_scene(*setup.device.make_renderer(), lease,
               {std::vector<VolumeReference>(subject.sources.size()), setup.image, subject.scene},
               {.path = folder.path() / "turn.png", .turntable_frames = frames, .keep_paths = true});
  const double ms = stopwatch.ms();
  double bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path()))
    bytes += static_cast<double>(file.file_size());
  return {"export",
          {{{"scene", subject.name},
            {"frames", static_cast<double>(frames)},
            {"ms_a_frame", ms / frames},
            {"kib_a_frame", bytes / 1024 / frames}}}};
}

}  // namespace pitchlight::bench
