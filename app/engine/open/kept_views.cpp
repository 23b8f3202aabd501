#include "app/engine/open/kept_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "io/base/whole_file.hpp"
#include "io/scene/scene_json.hpp"
#include "io/volume/open_volume.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t options_format_version = 1;
constexpr const char* views_folder = "kept-views";
constexpr const char* options_folder = "open-options";
constexpr const char* version_1_folder = "views";  // Up to 12 scenes, named by the hash_value of their paths.

fs::path options_name(const fs::path& path) {
  return fs::path(options_folder) / (hash_of_text(weakly_canonical(path).string()) + ".json");
}

// A series is the same whether its folder was opened or any one of its files.
fs::path view_name(const VolumeReference& volume, const VolumeSource& source) {
  const std::vector<fs::path> files = files_of(source);
  const fs::path first = weakly_canonical(files.empty() ? volume.path : std::ranges::min(files));
  OpenOptions options = volume.options;
  options.sequence = source.info().frames > 1;
  if (files.size() > 1 && (source.info().format == "dicom" || is_directory(volume.path)))
    options.series.clear();
  const std::string identity = first.string() + json::to_text(open_options_json(options));
  return fs::path(views_folder) / (hash_of_text(identity) + ".json");
}

std::vector<Mark> merged_marks(const std::vector<Mark>& before, std::vector<Mark> now,
                               const std::vector<Mark>& stored) {
  const auto has = [](const std::vector<Mark>& marks, const Mark& mark) {
    return std::ranges::find(marks, mark) != marks.end();
  };
  for (const Mark& mark : stored) {
    if (!has(before, mark) && !has(now, mark)) now.push_back(mark);
  }
  return now;
}

// All but the segmentation. Here and below, the files have no unused volumes.
auto look_of(const SceneFile& file) {
  const std::span layers = volume_layers(file.scene);
  return std::tuple(
      std::vector(layers.begin(), layers.end()), file.scene.mode,
      std::vector(file.volumes.begin() + 1, file.volumes.end() - (has_segmentation(file.scene) ? 1 : 0)));
}

std::optional<std::pair<VolumeReference, Layer>> segmentation_of(const SceneFile& file) {
  if (!has_segmentation(file.scene)) return std::nullopt;
  Layer layer = file.scene.layers.back();
  layer.source = 0;  // It depends on how many volumes are added.
  return std::pair(file.volumes.back(), layer);
}

// The look and the segmentation are taken apart.
void take_layers(SceneFile& stored, const SceneFile& before, const SceneFile& now) {
  const bool labels_changed = segmentation_of(before) != segmentation_of(now);
  const auto labels = segmentation_of(labels_changed ? now : stored);
  // A scene has one set of labels, and the later window's stay.
  const bool clashes = labels_changed && labels && stored.scene.layers.front().look == Look::labels;
  const auto [layers, mode, added] = look_of(clashes || look_of(before) != look_of(now) ? now : stored);
  stored.scene.layers = layers;
  stored.scene.mode = mode;
  stored.volumes.resize(1);
  stored.volumes.insert(stored.volumes.end(), added.begin(), added.end());
  if (!labels || label_layer(stored.scene) != nullptr) return;
  stored.scene.layers.emplace_back(labels->second).source = stored.volumes.size();
  stored.volumes.push_back(labels->first);
}

// `stored`, with each part in which `now` differs from `before`. What depends on each other is one part.
SceneFile with_changes(SceneFile stored, const SceneFile& before, const SceneFile& now) {
  const auto take = [&](auto part) {
    if (part(before) != part(now)) part(stored) = part(now);
  };
  take_layers(stored, before, now);
  take([](auto& file) { return std::tie(file.scene.step, file.steps_per_second); });
  take([](auto& file) { return std::tie(file.scene.camera, file.image); });
  take([](auto& file) { return std::tie(file.scene.light, file.scene.cinematic); });
  take([](auto& file) { return std::tie(file.scene.crop); });
  take([](auto& file) { return std::tie(file.scene.clip); });
  take([](auto& file) { return std::tie(file.scene.background); });
  take([](auto& file) { return std::tie(file.scene.annotations.overlays); });
  take([](auto& file) { return std::tie(file.scene.annotations.slices); });
  take([](auto& file) { return std::tie(file.scene.annotations.captions); });
  take([](auto& file) { return std::tie(file.scene.mask); });
  take([](auto& file) { return std::tie(file.scene.timeline); });
  return stored;
}

}  // namespace

std::optional<SceneFile> KeptViews::version_1_view(const fs::path& path) const {
  std::optional<SceneFile> found;
  state_.read([&] {
    for (const fs::path& entry : fs::directory_iterator(state_ / version_1_folder)) {
      state_.read([&] {
        SceneFile view = read_scene(entry);
        std::error_code missing;
        if (entry.stem() == fmt::format("{:016x}", hash_value(path)) ||
            (!found && equivalent(view.volumes.front().path, path, missing)))
          found = std::move(view);
      });
    }
  });
  return found;
}

std::optional<SceneFile> KeptViews::view_of(const VolumeReference& volume, const VolumeSource& source) const {
  std::optional<SceneFile> view;
  if (!state_.read([&] { view = read_scene(state_ / view_name(volume, source)); })) {
    view = version_1_view(volume.path);
    if (view && view->volumes.front().options != volume.options) view.reset();
  }
  if (view) view->volumes.front() = volume;
  return view;
}

void KeptViews::keep(const VolumeSource& source, const SceneFile& before, SceneFile now, Keep what) const {
  now = without_unused_volumes(std::move(now));
  SceneFile resized = without_unused_volumes(before);
  resized.image = now.image;
  const bool changed = resized != now;
  if (!changed && what == Keep::changes) return;
  state_.change([&] {
    const std::optional<SceneFile> stored = view_of(now.volumes.front(), source);
    if (stored && !changed) return;
    SceneFile view = stored && what == Keep::changes ? with_changes(*stored, resized, now) : now;
    if (stored) {
      view.scene.annotations.marks = merged_marks(before.scene.annotations.marks, now.scene.annotations.marks,
                                                  stored->scene.annotations.marks);
    }
    state_.write(view_name(now.volumes.front(), source), view);
  });
}

OpenOptions KeptViews::options_of(const fs::path& path) const {
  std::optional<OpenOptions> options;
  state_.read([&] {
    const json::Field root = json::Field::parse(read_whole_file(state_ / options_name(path), 1 << 20));
    if (root["version"].count() == options_format_version) options = read_open_options(root["options"]);
  });
  return options ? *options : version_1_view(path).value_or(SceneFile()).volumes.front().options;
}

void KeptViews::keep_options(const VolumeReference& volume) const {
  state_.change([&] {
    state_.write(options_name(volume.path), json::to_text({{"version", options_format_version},
                                                           {"options", open_options_json(volume.options)}}));
  });
}

void KeptViews::clear() const {
  state_.change([this] {
    for (const char* folder : {views_folder, options_folder, version_1_folder}) remove_all(state_ / folder);
  });
}

}  // namespace pitchlight
