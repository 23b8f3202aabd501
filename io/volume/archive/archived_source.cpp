#include "io/volume/archive/archived_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "io/base/folder.hpp"
#include "io/base/temporary_folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/archive/unpack.hpp"
#include "io/volume/kept_levels.hpp"
#include "io/volume/open_volume.hpp"
#include "io/volume/sequence_names.hpp"
#include "io/volume/series_choice.hpp"
#include "io/volume/slices/picture.hpp"

namespace pitchlight::io {

namespace fs = std::filesystem;

struct UnpackedArchive {
  fs::path archive;
  TemporaryFolder folder;

  // It has the archive's name, which a volume that is titled by its folder then takes.
  fs::path root() const { return folder.path() / archive.filename(); }

  std::string renamed(std::string message) const {
    const std::string from = printable(root().string()), to = printable(archive.string());
    for (std::size_t at = 0; (at = message.find(from, at)) != std::string::npos; at += to.size())
      message.replace(at, from.size(), to);
    return message;
  }

  template <class Work>
  auto naming_archive(Work work) const {
    try {
      return work();
    } catch (const NeedsSeries& error) {
      throw NeedsSeries(renamed(error.what()), error.reason, error.series);
    } catch (const NeedsLayout& error) {
      // A layout would be laid over the archive's own bytes.
      throw InputError(renamed(error.what()) + "\nTo give a layout, unpack the archive first.");
    } catch (const InputError& error) {
      throw InputError(renamed(error.what()));
    } catch (const OutOfMemory& error) {
      throw OutOfMemory(renamed(error.what()));
    }
  }
};

namespace {

using Source = std::shared_ptr<const VolumeSource>;

constexpr int every_depth = 32;

// What people and their systems put beside their data.
bool is_incidental(const fs::path& entry) {
  const std::string name = lower_case(entry.filename().string());
  return name.starts_with("._") ||
         is_one_of(name, "readme license licence .ds_store thumbs.db desktop.ini") ||
         is_one_of(extension_of(entry), ".txt .md .pdf .htm .html .rtf .doc .docx");
}

// Past the folders that hold only one thing.
fs::path innermost(fs::path place) {
  while (is_directory(place)) {
    Paths entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(place)) {
      if (entry.is_directory() || !is_incidental(entry.path())) entries.push_back(entry.path());
      if (entries.size() > 1) return place;
    }
    if (entries.empty()) break;
    place = entries.front();
  }
  return place;
}

// Each volume's file, or its folder if it is slices, by its path within `root`.
std::map<std::string, fs::path> volumes_in(const fs::path& root) {
  Paths files = files_in(root, every_depth);
  drop_data_files(files);
  std::map<std::string, fs::path> volumes;
  std::map<fs::path, int> pictures;
  for (const fs::path& file : files) {
    const std::string extension = extension_of(file);
    const bool picture = is_named_as_picture(file);
    if (picture ? ++pictures[file.parent_path()] == 1 : !named_as_volume(file)) continue;
    const fs::path volume =
        picture || is_one_of(extension, ".tif .tiff .dcm .ima") ? file.parent_path() : file;
    if (volume != root) volumes.emplace(printable(volume.lexically_relative(root).string()), volume);
  }
  return volumes;
}

Source open_content(const fs::path& root, OpenOptions options, const Progress& progress,
                    const OpenPath& open) {
  const std::map<std::string, fs::path> volumes = volumes_in(root);
  if (!volumes.contains(options.series)) {
    try {
      return open(innermost(root), options, progress);
    } catch (const NoVolumeInFolder&) {
      if (volumes.empty()) refuse(root, "The archive holds no DICOM images, slices or volumes.");
    }
    if (volumes.size() == 1) return open(volumes.begin()->second, options, progress);
  }
  std::vector<SeriesSummary> choices;
  choices.reserve(volumes.size());
  for (const auto& [name, path] : volumes)
    choices.push_back({name,
                       is_directory(path) ? "A folder of slices" : "One file",
                       {},
                       is_directory(path) ? files_in(path).size() : 1});
  const std::size_t chosen = choose_series(root, choices, std::exchange(options.series, {}));
  return open(volumes.at(choices[chosen].id), options, progress);
}

}  // namespace

ArchivedSource::ArchivedSource(std::shared_ptr<const UnpackedArchive> unpacked, Source content,
                               std::shared_ptr<LevelStore> level_store)
    : unpacked_(std::move(unpacked)), content_(std::move(content)), level_store_(std::move(level_store)) {}

VolumeInfo ArchivedSource::info_at(std::uint64_t frame) const {
  return unpacked_->naming_archive([&] { return content_->info_at(frame); });
}

std::vector<Level> ArchivedSource::levels() const {
  std::vector<Level> levels = content_->levels();
  for (Level& level : levels)
    level.source = std::make_shared<ArchivedSource>(unpacked_, level.source, nullptr);
  return levels;
}

const fs::path& ArchivedSource::archive() const {
  return unpacked_->archive;
}

void ArchivedSource::read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                                 const std::stop_token& stop) const {
  unpacked_->naming_archive([&] { content_->read(region, selection, out, stop); });
}

Source open_archive(const fs::path& archive, ArchiveKind kind, const OpenOptions& options,
                    const Progress& progress, const OpenPath& open) {
  // Otherwise each archive within another would have the whole allowance again.
  if (TemporaryFolder::holds(archive))
    refuse(archive, "This is packed twice. Unpack the outer archive first.");
  const auto unpacked = std::make_shared<UnpackedArchive>();
  unpacked->archive = archive;
  unpack(archive, kind, unpacked->root(), progress.share(0, 2));
  Source content = unpacked->naming_archive(
      [&] { return open_content(unpacked->root(), options, progress.share(1, 2), open); });
  return std::make_shared<ArchivedSource>(unpacked, std::move(content),
                                          level_store_for({&archive, 1}, options));
}

}  // namespace pitchlight::io
