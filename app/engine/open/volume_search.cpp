#include "app/engine/open/volume_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <set>
#include <utility>
#include <vector>

#include "app/engine/open/volume_index.hpp"
#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "io/volume/open_volume.hpp"
#include "render/looks/builtin_volume.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;
using Source = std::shared_ptr<const VolumeSource>;

bool matches(const Fingerprint& fingerprint, const VolumeSource& source) {
  try {
    return hash_of_voxels(source, fingerprint.frame) == fingerprint.hash;
  } catch (const InputError&) {
    return false;
  }
}

// Tries places for a volume's fingerprint. Each method is null where the data is not there, and otherwise
// leaves the volume naming the place.
class Search {
 public:
  Search(VolumeReference& volume, const Progress& progress)
      : volume_(volume), fingerprint_(volume.fingerprint.value()), progress_(progress) {}

  Source at(const IndexedPlace& place, std::vector<SeriesSummary>* choices = nullptr) {
    OpenOptions options = volume_.options;
    options.series = place.series;
    try {
      const Source source = open_volume(place.path, options, progress_);
      if (matches(fingerprint_, *source)) {
        volume_ = {place.path, options};
        return source;
      }
      if (!fingerprint_.chosen_series) {
        for (fs::path& file : files_of(*source)) tried_.insert(std::move(file));
      }
    } catch (const NeedsSeries& needs) {
      if (choices != nullptr) *choices = needs.series;
    } catch (const InputError&) {
      if (io::is_url(place.path) && !remote_failure_) remote_failure_ = std::current_exception();
      return nullptr;  // Most of what a search meets is no volume.
    }
    return nullptr;
  }

  Source in_any_series(const fs::path& path) {
    // A reader lists its series when it is asked for one that it lacks, and no id holds a line break.
    std::vector<SeriesSummary> choices;
    if (Source source = at({path, fingerprint_.chosen_series ? "\n" : ""}, &choices)) {
      volume_.options.series.clear();
      return source;
    }
    for (const SeriesSummary& choice : choices) {
      if (Source source = at({path, choice.id})) return source;
    }
    return nullptr;
  }

  Source in_folder(const fs::path& folder) {
    std::vector<fs::path> files, folders;
    std::error_code unreadable, skipped;
    for (fs::directory_iterator entry(folder, unreadable); !unreadable && entry != fs::directory_iterator();
         entry.increment(unreadable)) {
      if (entry->is_directory(skipped)) {
        if (fingerprint_.many_files) folders.push_back(entry->path());
      } else if (fingerprint_.file_bytes > 0 && entry->file_size(skipped) == fingerprint_.file_bytes) {
        files.push_back(entry->path());
      }
    }
    std::ranges::sort(files);
    std::ranges::sort(folders);
    if (fingerprint_.many_files) folders.insert(folders.begin(), folder);
    // Folders first: one slice of a series would open all the others again.
    files.insert(files.begin(), folders.begin(), folders.end());
    for (const fs::path& path : files) {
      if (Source source = tried_.contains(path) ? nullptr : in_any_series(path)) return source;
    }
    return nullptr;
  }

  // A server that failed, or that the user has yet to allow, may still have the volume.
  void throw_remote_failure() const {
    if (remote_failure_) std::rethrow_exception(remote_failure_);
  }

 private:
  std::exception_ptr remote_failure_;
  VolumeReference& volume_;
  Fingerprint fingerprint_;
  const Progress& progress_;
  std::set<fs::path> tried_;
};

Source find_volume(VolumeReference& volume, const std::vector<IndexedPlace>& places, const fs::path& origin,
                   const Progress& progress) {
  Search search(volume, progress);
  for (const IndexedPlace& place : places) {
    if (Source source = search.at(place)) return source;
  }
  if (Source source = search.in_folder(folder_of(origin))) return source;
  search.throw_remote_failure();
  if (places.empty())
    throw VolumeNotFound("is not beside the picture, and this computer has no record of where it is.");
  const std::string path = io::printable(places.front().path.string());
  throw VolumeNotFound(volume_exists(places.front().path)
                           ? fmt::format("was {}, which now holds other data.", path)
                           : fmt::format("is no longer at {}.", path));
}

}  // namespace

Source open_referenced(VolumeReference& volume, const fs::path& origin, const StateFolder& state,
                       const Progress& progress) {
  if (volume.array) return volume.array;
  if (volume.fingerprint) {
    const std::vector<IndexedPlace> places = indexed_places(*volume.fingerprint, state);
    if (volume.path.empty()) return find_volume(volume, places, origin, progress);
    if (volume.fingerprint->chosen_series && volume.options.series.empty()) {
      if (Source source = Search(volume, progress).in_any_series(fs::path(volume.path))) return source;
      // Other data, such as the next of a batch.
      if (!places.empty()) volume.options.series = places.front().series;
    }
    volume.fingerprint.reset();
  }
  if (volume.path.empty()) return builtin_volume();
  if (!volume_exists(volume.path))
    throw VolumeNotFound(fmt::format("is no longer at {}.", io::printable(volume.path.string())));
  return open_volume(volume.path, volume.options, progress);
}

bool refers_to(VolumeReference wanted, const VolumeReference& open, const VolumeSource& source,
               const StateFolder& state) {
  if (wanted.parts || open.parts) return wanted.parts == open.parts;
  if (wanted.fingerprint) {
    const std::vector<IndexedPlace> places = indexed_places(*wanted.fingerprint, state);
    if (!wanted.path.empty() || places.empty()) return false;
    wanted.path = places.front().path;
    wanted.options.series = places.front().series;
  }
  std::error_code missing;
  return wanted.options == open.options &&
         (wanted.path == open.path || equivalent(wanted.path, open.path, missing)) &&
         (!wanted.fingerprint || matches(*wanted.fingerprint, source));
}

}  // namespace pitchlight
