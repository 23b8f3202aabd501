#include "io/volume/zarr/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/volume/series_choice.hpp"
#include "io/volume/tiff/ome_xml.hpp"

namespace pitchlight::io::zarr {
namespace {

using json::Field;

constexpr int most_depth = 6;
constexpr std::size_t most_local_images = 1000, most_remote_images = 50;

std::vector<Field> list_in(const Node& node, std::string_view name) {
  const auto list = node.ome(name);
  return list ? list->items() : std::vector<Field>();
}

std::string name_of(const Field& multiscale) {
  const auto name = multiscale.find("name");
  return name && name->is_text() ? name->text() : "";
}

struct Found {
  std::string id, name;
  ImagePlace place;
};

class Search {
 public:
  explicit Search(const NodeReader& reader)
      : reader_(reader), most_images_(reader.store->is_local() ? most_local_images : most_remote_images) {}

  std::vector<Found> found;
  bool cut_short = false;

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than most_depth.
  void look_in(const Node& node, int depth) {
    const std::vector<std::string> members = reader_.parsing(node.attributes_key(), [&] {
      return add_images(node) || depth == most_depth ? std::vector<std::string>() : members_of(node);
    });
    for (const std::string& member : members) {
      const std::string key = reader_.store->resolve(node.key, member);
      cut_short = found.size() >= most_images_ || seen_.size() >= 8 * most_images_;
      if (cut_short) return;
      if (!seen_.insert(key).second) continue;
      if (const std::optional<Node> child = reader_.read_optional(key)) look_in(*child, depth + 1);
    }
  }

 private:
  bool add_images(const Node& node) {
    if (node.array) {
      if ((*node.array)["shape"].items().size() >= 2) found.push_back({node.key, "", {node}});
      return true;
    }
    const std::vector<Field> multiscales = list_in(node, "multiscales");
    for (std::size_t i = 0; i < std::min(multiscales.size(), most_images_); ++i) {
      const std::string name = name_of(multiscales[i]);
      const bool by_key = i == 0 && !node.key.empty();
      found.push_back(
          {by_key ? node.key : key_in(node.key, name.empty() ? std::to_string(i) : name), name, {node, i}});
    }
    return !multiscales.empty();
  }

  std::vector<std::string> numbered_members(const Node& node) const {
    std::vector<std::string> paths;
    if (const auto ome = reader_.read_optional(key_in(node.key, "OME"))) {
      for (const Field& path : list_in(*ome, "series")) paths.push_back(path.text());
    }
    if (!paths.empty()) return paths;
    while (paths.size() <= most_images_ &&
           reader_.read_optional(key_in(node.key, std::to_string(paths.size()))))
      paths.push_back(std::to_string(paths.size()));
    return paths;
  }

  std::vector<std::string> members_of(const Node& node) {
    std::vector<std::string> paths;
    for (const auto& [kind, list] : {std::pair("plate", "wells"), std::pair("well", "images")}) {
      if (const auto holder = node.ome(kind)) {
        for (const Field& item : holder->items_of(list)) paths.push_back(item["path"].text());
      }
    }
    for (const Field& path : list_in(node, "labels")) paths.push_back(path.text());
    if (paths.empty() && node.ome("bioformats2raw.layout")) paths = numbered_members(node);
    if (!paths.empty()) return paths;
    if (reader_.store->is_local()) return reader_.store->folders_in(node.key);

    // A server lists no folders, so only consolidated metadata tells what a plain group holds.
    if (node.key.empty()) consolidated_ = node.version == 3 ? node.members : reader_.consolidated_members("");
    for (const std::filesystem::path path : consolidated_) {
      if (!path.empty() && path.parent_path() == node.key) paths.push_back(path.filename());
    }
    std::ranges::sort(paths, natural_less);
    return paths;
  }

  const NodeReader& reader_;
  std::size_t most_images_;
  std::set<std::string> seen_{""};
  std::vector<std::string> consolidated_;
};

// Leaves out of the search those that cannot be opened, such as a table's arrays of text.
std::vector<SeriesSummary> summarise(const NodeReader& reader, std::vector<Found>& found) {
  std::vector<SeriesSummary> series;
  std::vector<Found> sound;
  for (const Found& one : found) {
    try {
      const VolumeInfo info = read_image(reader, one.place, Levels::finest).info;
      const std::string kind = info.kind == DataKind::labels ? "labels" : std::string(name_of(info.type));
      series.push_back({one.id, printable(one.name.empty() ? kind : one.name), info.size, 1});
      sound.push_back(one);
    } catch (const InputError&) {
      if (sound.empty() && &one == &found.back()) throw;
    }
  }
  found = std::move(sound);
  return series;
}

}  // namespace

ChosenImage choose_image(const NodeReader& reader, const Node& root, const std::string& series) {
  const std::filesystem::path path = reader.store->place_of("");
  // A path is followed with no search, which a large plate on a server would make slow.
  const std::string key = reader.store->resolve("", series);
  std::optional<Node> named = key.empty() || root.array ? std::nullopt : reader.read_optional(key);
  Search search(reader);
  if (!named || reader.store->is_local()) search.look_in(root, 0);
  if (named && std::ranges::count(search.found, key, &Found::id) == 0) {
    search.found.clear();
    search.cut_short = false;
    Search within(reader);
    within.look_in(*named, 0);
    search.found = std::move(within.found);
    if (search.found.size() == 1) return {search.found.front().place};
  }
  std::vector<Found>& found = search.found;
  if (found.empty()) {
    refuse(reader.store->place_of(named ? key : ""),
           reader.store->is_local() ? "The group holds no image, and no array of two or more dimensions."
                                    : "The group lists no image. Give the address of one that it holds.");
  }
  if (found.size() == 1 && (series.empty() || key == found.front().id)) return {found.front().place};

  ChosenImage chosen{.series = summarise(reader, found)};
  const auto by_name = std::ranges::find(found, series, &Found::name);
  std::string wanted = key;
  if (!series.empty() && by_name != found.end() && std::ranges::count(found, key, &Found::id) == 0)
    wanted = by_name->id;
  if (wanted.empty() && found.front().place.node.key.empty()) wanted = found.front().id;  // As OME-Zarr says.
  if (wanted.empty() && search.cut_short) {
    need_series(path, "These are the first of the images here. Choose one, or give the path of another:",
                chosen.series);
  }
  chosen.shown = choose_series(path, chosen.series, wanted);
  chosen.place = found.at(chosen.shown).place;
  if (chosen.series.size() == 1) chosen.series.clear();
  return chosen;
}

std::vector<std::string> labels_of(const NodeReader& reader, const Node& image) try {
  std::vector<std::string> keys;
  if (const auto group = image.array ? std::nullopt : reader.read_optional(key_in(image.key, "labels"))) {
    for (const Field& path : list_in(*group, "labels"))
      keys.push_back(reader.store->resolve(group->key, path.text()));
  }
  return keys;
} catch (const InputError&) {
  return {};  // The image is still sound, and opening the labels says what is wrong with them.
}

void add_xml_description(const NodeReader& reader, const Node& root, const Node& node, Image& image) {
  const std::optional<std::uint64_t> number = to_count(node.key);
  if (image.placed || !number || !root.ome("bioformats2raw.layout")) return;
  const std::string key = "OME/METADATA.ome.xml";
  const std::string text = reader.optional_document(key).value_or("");
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size());
  std::uint64_t count = 0;
  for (const pugi::xml_node element : document.document_element().children("Image")) {
    if (count++ == *number) calibrate_ome(element.child("Pixels"), reader.store->place_of(key), image.info);
  }
}

}  // namespace pitchlight::io::zarr
