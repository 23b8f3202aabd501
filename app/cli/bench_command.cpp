#include <fmt/core.h>

#include <algorithm>

#include "app/cli/options/device_options.hpp"
#include "app/cli/options/values.hpp"
#include "bench/film_bench.hpp"
#include "bench/layer_bench.hpp"
#include "bench/render_bench.hpp"
#include "bench/store_bench.hpp"
#include "io/base/text.hpp"
#include "render/base/errors.hpp"
#include "render/base/stopwatch.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "bench/gpu/upload_bench.hpp"
#endif

namespace pitchlight::cli {
namespace {

struct Part {
  std::string_view name;
  bench::Table (*run)(const bench::Setup&);
  bool needs_gpu;
  bool needs_store = false;
};

bench::Table bench_upload([[maybe_unused]] const bench::Setup& setup) {
#if PITCHLIGHT_HAS_CUDA
  return bench::bench_upload(setup.device);
#else
  throw std::logic_error("this build has no GPU to measure");
#endif
}

constexpr std::array parts{Part{"upload", bench_upload, true},
                           Part{"scenes", bench::bench_scenes, false},
                           Part{"spike", bench::bench_spike, false},
                           Part{"modes", bench::bench_modes, true},
                           Part{"layers", bench::bench_layers, false},
                           Part{"editing", bench::bench_editing, true},
                           Part{"growth", bench::bench_growth, true},
                           Part{"light", bench::bench_light, false},
                           Part{"convergence", bench::bench_convergence, true},
                           Part{"export", bench::bench_export, false},
                           Part{"bricks", bench::bench_bricks, false},
                           Part{"store", bench::bench_store_views, false, true},
                           Part{"reading", bench::bench_store_reading, false, true}};

std::string part_names() {
  std::string names;
  for (const Part& part : parts) names += fmt::format("{}{}", names.empty() ? "" : ", ", part.name);
  return names;
}

struct Settings {
  std::filesystem::path store, scene;
  std::optional<std::filesystem::path> folder;
  std::vector<std::string> only;
  ImageSize image{1920, 1080};
  std::optional<int> views;
  DeviceOptions device;
  bool json = false;
};

std::vector<std::string> parse_parts(const std::string& text) {
  std::vector<std::string> names;
  for (const auto& name : io::split(text, ",")) {
    if (std::ranges::find(parts, name, &Part::name) == parts.end()) {
      throw UsageError("expected some of these, with commas between: " + part_names() + ".");
    }
    names.emplace_back(name);
  }
  return names;
}

int parse_views(const std::string& text) {
  const std::uint64_t views = parse_count(text);
  if (views < 1 || views > 3600) throw UsageError("expected from 1 to 3600 views.");
  return static_cast<int>(views);
}

int run(const Settings& settings) {
  const Stopwatch stopwatch;
  const std::shared_ptr<const Device> chosen_device = choose_device(settings.device);
  const double device_ms = stopwatch.ms();
  const Device& device = *chosen_device;
  std::vector<Part> chosen;
  for (const Part& part : parts) {
    const bool named = std::ranges::find(settings.only, part.name) != settings.only.end();
    const bool possible = device.is_gpu() || !part.needs_gpu;
    if (named && !possible)
      throw InputError(fmt::format("The {} benchmark needs a GPU. {}", part.name, device.obstacle()->cause));
    if (named && part.needs_store && settings.store.empty())
      throw UsageError(fmt::format("The {} benchmark needs --store.", part.name));
    if (named || (settings.only.empty() && possible && part.needs_store != settings.store.empty()))
      chosen.push_back(part);
  }
  if (!device.is_gpu()) fmt::print(stderr, "Measuring the CPU, not CUDA. {}\n", device.obstacle()->cause);
  if (!settings.folder && settings.store.empty())
    fmt::print(stderr, "No --volumes folder was given, so the volumes are generated stand-ins.\n");

  const bench::Volumes volumes(settings.folder);
  const bench::Setup setup{device,
                           volumes,
                           settings.image,
                           settings.views.value_or(device.is_gpu() ? 72 : 4),
                           settings.device.memory,
                           settings.store,
                           settings.scene,
                           device_ms};
  std::vector<bench::Table> tables;
  for (const Part& part : chosen) {
    fmt::print(stderr, "Measuring {}...\n", part.name);
    tables.push_back(part.run(setup));
  }
  const bench::Row header{{"backend", device.is_gpu() ? "cuda" : "cpu"},
                          {"device", device.name()},
                          {"volumes", settings.folder ? "files" : "generated"},
                          {"image", fmt::format("{}x{}", setup.image.width, setup.image.height)},
                          {"views", static_cast<double>(setup.views)}};
  fmt::print("{}", settings.json ? bench::to_json(header, tables) : bench::to_text(header, tables));
  return exit_done;
}

}  // namespace

Command bench_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{
      "bench",
      "Measure speed against plain baselines",
      {parsed("--volumes", "FOLDER",
              "Where the engine, bonsai and heptane volumes are; without it, stand-ins are generated",
              settings->folder),
       parsed("--store", "PATH", "A large store or file, for the parts store and reading", settings->store),
       parsed("--scene", "FILE", "A saved scene, for the parts convergence and export", settings->scene),
       parsed("--only", "PART,...", "Some of " + part_names(), settings->only, parse_parts),
       parsed("--image", "WxH", "The picture's size (1920x1080)", settings->image, parse_image_size),
       parsed("--views", "N", "Views around each scene (72 on a GPU, 4 on the CPU)", settings->views,
              parse_views),
       flag("--json", "Print JSON", settings->json)},
      [settings] { return run(*settings); }};
  add_device_options(command.options, settings->device);
  return command;
}

}  // namespace pitchlight::cli
