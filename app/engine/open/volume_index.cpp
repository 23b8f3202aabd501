#include "app/engine/open/volume_index.hpp"

#include <algorithm>

#include "io/base/json.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/open_volume.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t index_format_version = 1;

fs::path entry_name(const std::string& hash) {
  return fs::path("index") / (hash + ".json");
}

std::vector<IndexedPlace> read_places(const std::string& hash, const StateFolder& state) {
  std::vector<IndexedPlace> places;
  state.read([&] {
    const json::Field root = json::Field::parse(read_whole_file(state / entry_name(hash), 64 << 20));
    if (root["version"].count() != index_format_version) return;
    for (const json::Field& place : root["places"].items())
      places.push_back({place["path"].bytes(), place["series"].bytes()});
  });
  return places;
}

// Returns its number among the hash's places, which are only ever added to.
std::uint64_t add_place(const std::string& hash, const IndexedPlace& place, const StateFolder& state) {
  std::uint64_t number = 0;
  state.change([&] {
    std::vector<IndexedPlace> places = read_places(hash, state);
    number = std::ranges::find(places, place) - places.begin();
    if (number < places.size()) return;
    places.push_back(place);
    json::Value list = json::Value::array();
    for (const auto& [path, series] : places)
      list.push_back({{"path", json::bytes(path.string())}, {"series", json::bytes(series)}});
    state.write(entry_name(hash), json::to_text({{"version", index_format_version}, {"places", list}}));
  });
  return number;
}

Fingerprint indexed(const VolumeReference& volume, const VolumeSource& source, std::uint64_t frame,
                    const StateFolder& state) {
  std::error_code no_file;
  const std::uintmax_t bytes = file_size(volume.path, no_file);
  Fingerprint fingerprint{.frame = frame,
                          .file_bytes = no_file ? 0 : bytes,
                          .many_files = no_file || files_of(source).size() > 2,
                          .chosen_series = !volume.options.series.empty()};
  try {
    fingerprint.hash = hash_of_voxels(source, frame);
  } catch (const InputError&) {
    // The file was cut short after it was loaded. What is on show can still be exported.
    fingerprint.hash = hash_of_text("");
    return fingerprint;
  }
  if (volume.array) return fingerprint;
  const fs::path whole = absolute(volume.path);
  const fs::path place = io::is_url(volume.path) ? io::bare_url(volume.path)
                                                 : weakly_canonical(whole.parent_path()) / whole.filename();
  fingerprint.copy = add_place(fingerprint.hash, {place, volume.options.series}, state);
  return fingerprint;
}

}  // namespace

std::vector<IndexedPlace> indexed_places(const Fingerprint& fingerprint, const StateFolder& state) {
  std::vector<IndexedPlace> places = read_places(fingerprint.hash, state);
  if (fingerprint.copy < places.size()) std::swap(places.front(), places[fingerprint.copy]);
  return places;
}

void set_fingerprints(SceneFile& file, const VoxelRequest& drawn, const StateFolder& state) {
  for (const FieldName field : drawn.fields) {
    VolumeReference& volume = file.volumes.at(field.source);
    const std::uint64_t step = drawn.selection_of(field).frame;
    if (!volume.path.empty() && (!volume.fingerprint || volume.fingerprint->frame != step))
      volume.fingerprint = indexed(volume, *drawn.sources[field.source], step, state);
  }
}

}  // namespace pitchlight
