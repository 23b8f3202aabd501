#include "io/volume/zarr/open_store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/folder.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/data/stored_volume.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/kept_levels.hpp"
#include "io/volume/zarr/contents.hpp"
#include "io/volume/zarr/http_store.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;
using namespace zarr;

fs::path store_folder(const fs::path& path) {
  if (is_url(path)) return url_from_file(path);
  return is_one_of(path.filename().native(), zarr_metadata_names) ? folder_of(path) : path;
}

bool has_metadata(const fs::path& folder) {
  return std::ranges::any_of(split(zarr_metadata_names), [&](std::string_view name) {
    std::error_code unreachable;
    return exists(symlink_status(folder / name, unreachable));
  });
}

// A store's own metadata is written last, and its levels must not pass for a group of images.
bool is_unfinished(const fs::path& folder) {
  std::error_code unreachable;
  return exists(folder / "pitchlight-unfinished.txt", unreachable) ||
         (lower_case_extension(whole_path(folder)) == ".zarr" && !has_metadata(folder));
}

// An array that is opened by itself takes its axes and spacing from the image that it is a level of.
std::optional<std::pair<NodeReader, ImagePlace>> image_around(const NodeReader& reader) try {
  const fs::path folder = whole_path(reader.store->place_of(""));
  const NodeReader outer{folder_store(folder.parent_path()), reader.stop, reader.version};
  const std::optional<Node> group = outer.read_optional("");
  const auto multiscales = group ? group->ome("multiscales") : std::nullopt;
  for (std::size_t i = 0; multiscales && i < multiscales->items().size(); ++i) {
    for (const json::Field& dataset : multiscales->items()[i]["datasets"].items()) {
      if (dataset["path"].text() == folder.filename()) return {{outer, {*group, i, folder.filename()}}};
    }
  }
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

// Applies --axes and --spacing by the rules for any array. Unlike a file's, a chunk's voxels can be put in
// any order as they are decoded, so the axis named x stays x.
ArrayChoices apply_options(const OpenOptions& options, const fs::path& path, Image& image) {
  const Extents& shape = image.levels.front().array->metadata().shape;
  StoredVolume volume{.info = image.info};
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    volume.array.push_back({image.letters[axis], shape[axis]});
  pack_axes(volume.array, 1);
  lay_out_array(volume);
  if (image.guessed_axes) volume.doubt_on_axes = "The store does not say what all of its axes are.";
  apply_axes(volume, options.axes, path);

  const std::size_t channel_axis = image.letters.find('c');
  std::ranges::transform(volume.array, image.letters.begin(), &ArrayAxis::letter);
  image.info = volume.info;
  if (image.letters.find('c') != channel_axis) image.info.channel_info.clear();
  const glm::ivec3 names(in_stored_order(volume, {0, 1, 2}));
  for (int axis = 0; axis < 3; ++axis)
    image.info.index_to_world[names[axis]] = volume.info.index_to_world[axis];
  if (options.spacing) set_spacing(image.info, *options.spacing, options.spacing_in_millimetres);
  if (!is_usable(image.info.index_to_world))
    refuse(path, "The volume cannot be placed: its axes are not three finite, independent directions.");
  return {axes_to_name(volume), volume.replaced_axes};
}

std::vector<Level> coarser_levels(const Image& image, const VolumeInfo& finest) {
  std::vector<Level> levels;
  for (const ImageLevel& stored : std::span(image.levels).subspan(1)) {
    Level level;
    for (std::size_t axis = 0; axis < image.letters.size(); ++axis) {
      if (image.letters[axis] < 'x') continue;
      level.scale[image.letters[axis] - 'x'] = stored.scale[axis];
      level.offset[image.letters[axis] - 'x'] = stored.offset[axis];
    }
    VolumeInfo info = finest;
    info.index_to_world *= placement(glm::dmat3(scaling(level.scale)), level.offset);
    level.source = std::make_shared<ArraySource>(stored.array, image.letters, std::move(info));
    // --axes may have made channels or time of an axis that the levels reduce.
    if (level.source->info().channels == finest.channels && level.source->info().frames == finest.frames)
      levels.push_back(std::move(level));
  }
  return levels;
}

std::vector<fs::path> files_to_watch(const Store& store, const Node& node, const Image& image) {
  std::vector<fs::path> files;
  if (!store.is_local()) return files;
  files.push_back(store.place_of(node.key));
  for (const std::string& key : image.documents) files.push_back(store.place_of(key));
  for (const ImageLevel& level : image.levels)
    std::ranges::copy(level.array->some_files(), std::back_inserter(files));
  return files;
}

std::string note_on_labels(const std::vector<fs::path>& segmentations) {
  const std::size_t count = segmentations.size();
  return printable(fmt::format(
      "The store has {}. To draw {} over it, give --labels {}, or open it as a segmentation in the window.",
      count == 1 ? "a segmentation" : fmt::format("{} segmentations", count),
      count == 1 ? "that" : "the first", segmentations.front().string()));
}

Node read_root(NodeReader& reader) {
  const fs::path folder = reader.store->place_of("");
  if (std::optional<Node> root = reader.read("")) {
    reader.version = root->version;
    return *std::move(root);
  }
  if (!reader.store->is_local()) {
    refuse(folder,
           "The server has no Zarr store there: no zarr.json, .zattrs, .zarray or .zgroup. Other formats "
           "must be downloaded first.");
  }
  if (!holds_stores(folder)) {
    refuse(folder,
           "There is no Zarr store here, or its writing was not finished: it has no zarr.json, .zattrs, "
           ".zarray or .zgroup.");
  }
  return {};
}

}  // namespace

bool is_store(const fs::path& path) {
  if (is_url(path)) return true;
  std::error_code unreachable;
  const fs::path folder = store_folder(path);
  return is_directory(folder, unreachable) && (has_metadata(folder) || is_unfinished(folder));
}

bool holds_stores(const fs::path& folder) {
  if (is_unfinished(folder)) return false;
  const std::vector<std::string> names = folder_store(folder)->folders_in("");
  return std::ranges::any_of(names, [&](const std::string& name) { return has_metadata(folder / name); });
}

std::shared_ptr<const StoreSource> open_store(const fs::path& path, const OpenOptions& options,
                                              const Progress& progress) {
  const fs::path folder = store_folder(path);
  if (options.raw != RawOptions()) refuse(folder, "This is a store, which describes its own layout.");
  NodeReader reader{is_url(folder) ? http_store(folder) : folder_store(folder), progress.stop};
  const Node root = read_root(reader);
  ChosenImage chosen = choose_image(reader, root, options.series);
  const fs::path within(chosen.place.node.key);
  reader.version = chosen.place.node.version;
  if (root.array && reader.store->is_local()) {
    if (auto around = image_around(reader)) std::tie(reader, chosen.place) = *std::move(around);
  }
  const Node& node = chosen.place.node;
  Image image = read_image(reader, chosen.place);
  add_xml_description(reader, root, node, image);
  image.info.name = printable(key_in(whole_path(folder).filename().native(), within.native()));
  ArrayChoices choices = apply_options(options, folder, image);
  choices.series = std::move(chosen.series);
  choices.shown = chosen.shown;

  std::vector<fs::path> segmentations;
  for (const std::string& key : labels_of(reader, node)) segmentations.push_back(reader.store->place_of(key));
  if (!segmentations.empty()) image.info.notes.push_back(note_on_labels(segmentations));

  const auto source = std::make_shared<StoreSource>(image.levels.front().array, image.letters, image.info);
  source->coarser = coarser_levels(image, source->info());
  source->choices = std::move(choices);
  source->files = files_to_watch(*reader.store, node, image);
  if (reader.store->is_local()) {
    // Further levels are built from the coarsest, which has the fewest files to look at.
    const bool has_all = source->coarser.size() + 1 == image.levels.size();
    source->kept_levels =
        level_store_for(source->files, options,
                        reader.store->place_of(has_all ? image.levels.back().array->key() : node.key));
  }
  source->segmentations = std::move(segmentations);
  return source;
}

}  // namespace pitchlight::io
