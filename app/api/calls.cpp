#include "app/api/calls.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "app/api/arrays.hpp"
#include "io/base/text.hpp"

namespace pitchlight::api {
namespace {

using cli::Option;

std::vector<Option> without(std::vector<Option> options, std::string_view names) {
  std::erase_if(options, [names](const Option& option) { return io::is_one_of(option.name, names); });
  return options;
}

std::optional<std::uint64_t> array_number(const std::filesystem::path& path) {
  constexpr std::string_view prefix = "array:";
  const std::string name = path.filename();
  return name.starts_with(prefix) ? io::to_count(name.substr(prefix.size())) : std::nullopt;
}

}  // namespace

std::vector<Option> picture_options(cli::RenderRequest& target) {
  return without(cli::render_options(target),
                 "-o,--output --keep-paths --turntable --steps --keyframes --fps");
}

std::vector<Option> change_options(cli::RenderRequest& target) {
  std::vector<Option> options = picture_options(target);
  std::erase_if(options, [](const Option& option) {
    return !io::is_one_of(option.name, "--image --transparent --at");
  });
  cli::add_scene_options(options, target.input.scene);
  return options;
}

std::vector<Option> table_options(cli::MeasureRequest& target) {
  return without(cli::measure_options(target), "--json --csv");
}

std::vector<Option> surface_options(cli::MeshRequest& target) {
  std::vector<Option> options = cli::mesh_options(target);
  std::ranges::find(options, "-o,--output", &Option::name)->required = false;
  return options;
}

std::vector<Option> reading_options(cli::SceneInput& target) {
  std::vector<Option> options{cli::required(cli::parsed("FILE", "", "A volume", target.file))};
  cli::add_open_options(options, target.open);
  return options;
}

void parse(const pitchlight_call& call, std::vector<Option> options, cli::SceneInput& input) {
  std::vector<std::string> words{"pitchlight"};
  words.insert(words.end(), call.words, call.words + call.word_count);
  std::vector<char*> pointers(words.size());
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  cli::dispatch({{.options = std::move(options), .run = [] { return 0; }}}, static_cast<int>(pointers.size()),
                pointers.data());
  if (call.array_count == 0) return;
  // The descriptions are copied, as a window asks for its arrays on another thread.
  input.find_array = [arrays =
                          std::vector(call.arrays, call.arrays + call.array_count)](VolumeReference& volume) {
    const std::optional<std::uint64_t> number = volume.array ? std::nullopt : array_number(volume.path);
    if (!number || *number >= arrays.size()) return;
    volume.fingerprint.reset();
    volume.array = source_of(arrays[*number], volume.options,
                             *number == 0 ? "array" : fmt::format("array {}", *number + 1));
  };
}

std::shared_ptr<const Device> shared_device(const DeviceOptions& options) {
  static std::mutex mutex;
  // Never destroyed, since CUDA may have shut down by then.
  static auto& devices = *new std::map<DeviceChoice, std::shared_ptr<const Device>>;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Device>& device = devices[options.choice];
  if (!device) device = choose_device(options);
  return device;
}

}  // namespace pitchlight::api
