#include "io/volume/dicom/series.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <tuple>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/dicom/open_stack.hpp"
#include "io/volume/dicom/segmentation.hpp"
#include "io/volume/modality.hpp"
#include "io/volume/series_choice.hpp"

namespace pitchlight::io::dicom {
namespace {

namespace fs = std::filesystem;

constexpr int max_folder_depth = 5;  // Discs nest patient, study and series.
constexpr std::uint64_t most_localiser_slices = 15;
constexpr double scanning_share = 0.3;

std::vector<DicomFile> scan(const Paths& paths, const Progress& progress) {
  std::vector<std::optional<DicomFile>> found(paths.size());
  std::atomic<double> done = 0;
  tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
    found[i] = read_dicom_file(paths[i]);
    progress.advance(scanning_share * (done += 1) / static_cast<double>(paths.size()));
  });
  std::vector<DicomFile> files;
  for (std::optional<DicomFile>& file : found) {
    if (file) files.push_back(std::move(*file));
  }
  return files;
}

bool is_image(const DicomFile& file) {
  return file.pixel_tag.has_value() || !file.damage.empty();
}

// Files with one of these are copies of one image. The UID alone will not do, as some anonymisers repeat it.
std::string identity_of(const DicomFile& file) {
  if (file.text("sop_instance"_tag).empty()) return file.path.string();
  return fmt::format("{} {} {}", file.text("sop_instance"_tag), file.text("instance_number"_tag),
                     file.text("position"_tag));
}

// Every stack, with ids that are the series numbers. Files whose images cannot be read get their `damage`.
std::vector<Stack> find_stacks(std::vector<DicomFile>& files) {
  // One-bit segmentations come last, so that one that is saved beside a scan changes none of its ids.
  std::map<std::tuple<bool, std::uint64_t, std::string_view>, std::vector<Plane>> series;
  std::set<std::string> seen;
  for (DicomFile& file : files) {
    if (!file.pixel_tag) continue;
    try {
      const std::vector<Plane> planes = planes_of(file);
      if (!seen.insert(identity_of(file)).second) continue;
      auto& all =
          series[{file.binary("bits_allocated"_tag, 0) == 1,
                  to_count(file.text("series_number"_tag)).value_or(0), file.text("series_instance"_tag)}];
      all.insert(all.end(), planes.begin(), planes.end());
    } catch (const InputError& error) {
      file.damage = error.what();
    }
  }
  std::vector<Stack> stacks;
  std::map<std::uint64_t, int> uses;
  for (const auto& [key, planes] : series) {
    const std::uint64_t number = std::get<1>(key);
    for (Stack& stack : make_stacks(planes)) {
      const int use = ++uses[number];
      stack.summary.id = use == 1 ? std::to_string(number) : fmt::format("{}.{}", number, use);
      stacks.push_back(std::move(stack));
    }
  }
  return stacks;
}

// A file that was lost at either end of a series leaves no gap to notice, so any that may belong stops it.
void check_none_lost(const std::vector<DicomFile>& files, const DicomFile& member) {
  for (const DicomFile& file : files) {
    const std::string_view series = file.text("series_instance"_tag), kind = file.text("sop_class"_tag);
    const std::string_view own_series = member.text("series_instance"_tag),
                           own_kind = member.text("sop_class"_tag);
    // Prefixes, because a file may be cut within either.
    const bool may_belong = own_kind.starts_with(kind) && own_series.starts_with(series) &&
                            (!series.empty() || frame_count(member) == 1);
    if (may_belong && !file.damage.empty()) throw InputError(file.damage);
    const bool is_index = find_element(file.tags, "file_set"_tag) != nullptr;
    if (may_belong && !file.pixel_tag && !is_index)
      refuse(file.path, "The file is cut short: it ends before its pixels.");
  }
}

bool holds(const Stack& stack, const DicomFile& file) {
  return std::ranges::any_of(
      stack.slices, [&](const auto& slice) { return std::ranges::count(slice, &file, &Plane::file) > 0; });
}

std::vector<DicomFile> scan_folder(const fs::path& folder, const Progress& progress) {
  std::vector<DicomFile> files = scan(files_in(folder), progress);
  return std::ranges::any_of(files, is_image) ? std::move(files)
                                              : scan(files_in(folder, max_folder_depth), progress);
}

// With the file itself first, so that it wins over any copy.
std::vector<DicomFile> scan_around(const fs::path& file, const Progress& progress) {
  Paths paths = files_in(folder_of(file));
  std::erase_if(paths, [&](const fs::path& other) { return other.filename() == file.filename(); });
  paths.insert(paths.begin(), file);
  return scan(paths, progress);
}

bool is_cine(const Stack& stack) {
  return stack.slices.size() == 1 && stack.slices.front().size() > 1;
}

// A cine has one slice, but is no stray image. It yields only to a volume that is too thick for a localiser,
// as the images that time an injection of contrast do to the scan.
const Stack& choose_stack(const std::vector<Stack>& stacks, std::string_view id, const fs::path& path) {
  std::vector<SeriesSummary> choices(stacks.size());
  std::ranges::transform(stacks, choices.begin(), &Stack::summary);
  const auto cines = std::ranges::count_if(stacks, is_cine);
  const std::uint64_t thickest =
      std::ranges::max(choices, {}, [](const auto& one) { return one.size.z; }).size.z;
  if (!id.empty() || cines == 0 || thickest > most_localiser_slices)
    return stacks[choose_series(path, std::move(choices), id)];
  if (cines == 1 && thickest == 1) return *std::ranges::find_if(stacks, is_cine);
  need_series(path, fmt::format("There are {} series here. Choose one:", stacks.size()), std::move(choices));
}

// Beside one scan they ask no question. Returns a note on each of the first few.
std::vector<std::string> set_segmentations_aside(std::vector<Stack>& stacks) {
  constexpr std::size_t most_named = 8;
  const auto is_scan = [](const Stack& stack) { return !is_segmentation(stack); };
  const auto is_volume = [&](const Stack& stack) { return is_scan(stack) && stack.slices.size() > 1; };
  if (std::ranges::count_if(stacks, is_scan) != 1 && std::ranges::count_if(stacks, is_volume) != 1) return {};
  std::vector<std::string> notes;
  for (const Stack& stack : stacks) {
    if (is_scan(stack) || notes.size() == most_named) continue;
    notes.push_back(fmt::format(
        "There is also a segmentation here, in {}. Open it as the scan's labels, or alone with --series {}.",
        printable(stack.slices.front().front().file_name()), stack.summary.id));
  }
  std::erase_if(stacks, is_segmentation);
  return notes;
}

StoredVolume open_chosen(const Stack& stack, std::string_view run, const fs::path& path,
                         const Progress& progress) {
  const DicomFile& file = *stack.slices.front().front().file;
  const auto has_bits = [](const Slice& slice) {
    return std::ranges::any_of(slice, [](const Plane& plane) { return holds_bits(*plane.file); });
  };
  if (std::ranges::any_of(stack.slices, has_bits) || (run.empty() && is_segmentation(stack)))
    return open_segmentation(stack, progress);
  StoredVolume volume = open_stack(stack, run == "fractions" ? "" : run, path, progress);
  volume.info.kind = kind_of_modality(file.text("modality"_tag));
  return volume;
}

}  // namespace

std::optional<StoredVolume> open_series(const fs::path& path, std::string_view series,
                                        const Progress& progress) {
  const bool is_index = lower_case(path.filename().string()) == "dicomdir";
  const bool whole_folder = is_index || fs::is_directory(path);
  std::vector<DicomFile> files = whole_folder
                                     ? scan_folder(fs::is_directory(path) ? path : folder_of(path), progress)
                                     : scan_around(path, progress);
  if (files.empty()) return std::nullopt;
  std::vector<Stack> stacks = find_stacks(files);
  if (!whole_folder) {
    const DicomFile& given = files.front();
    if (!given.damage.empty()) throw InputError(given.damage);
    if (!given.pixel_tag) refuse(path, "This DICOM file holds no image, or is cut short before it.");
    if (series.empty()) std::erase_if(stacks, [&](const Stack& stack) { return !holds(stack, given); });
  }
  if (stacks.empty()) {
    const auto damaged = std::ranges::find_if(files, is_image);
    if (damaged == files.end()) return std::nullopt;
    throw InputError(damaged->damage);
  }

  const std::vector<std::string> segmentations =
      series.empty() ? set_segmentations_aside(stacks) : std::vector<std::string>();
  const std::size_t colon = std::min(series.find(':'), series.size());
  const Stack& stack = choose_stack(stacks, series.substr(0, colon), path);
  const std::string_view run = series.substr(std::min(colon + 1, series.size()));
  if (run.empty()) check_none_lost(files, *stack.slices.front().front().file);
  StoredVolume volume =
      open_chosen(stack, run, path, {progress.stop, [&](double fraction) {
                                       progress.advance(scanning_share + (1 - scanning_share) * fraction);
                                     }});
  volume.info.notes.insert(volume.info.notes.end(), segmentations.begin(), segmentations.end());
  for (const Stack& other : stacks) {
    if (!series.empty() || &other == &stack || !is_cine(other)) continue;
    volume.info.notes.push_back(
        fmt::format("There is also a cine here, which opens with --series {}.", other.summary.id));
  }
  return volume;
}

}  // namespace pitchlight::io::dicom
