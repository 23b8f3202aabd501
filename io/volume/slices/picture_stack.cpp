#include "io/volume/slices/picture_stack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/sequence_names.hpp"
#include "io/volume/series_choice.hpp"
#include "io/volume/slices/picture.hpp"
#include "io/volume/slices/scanner_log.hpp"
#include "io/volume/slices/slice_values.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_previews = 8;  // Scanners number their previews too.

// Empty for a damaged picture, which is reported only if it turns out to be a slice.
std::optional<Picture> header_of(const fs::path& path) {
  try {
    return read_picture_header(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool is_own_picture(const fs::path& path) {
  return lower_case_extension(path) == ".png" && header_of(path).value_or(Picture()).holds_scene;
}

Size3 size_of(const NumberedFiles& stack) {
  const Picture first = header_of(stack.files.front()).value_or(Picture());
  return {first.width, first.height, stack.files.size()};
}

// Pictures that Pitchlight drew are no slices, whether they make a film or have come to lie after the last
// one.
void drop_own_pictures(NumberedFiles& stack) {
  if (is_own_picture(stack.files.front())) stack.files.clear();
  while (!stack.files.empty() && is_own_picture(stack.files.back())) stack.files.pop_back();
  stack.numbers.resize(stack.files.size());
}

StoredVolume open_slices(const Paths& slices, const std::optional<ScannerLog>& log,
                         const Progress& progress) {
  const SliceValues values = survey_slices(slices, log.has_value(), progress);
  const std::string extension = lower_case_extension(slices.front());
  StoredVolume volume{.info = {.format = extension == ".jpg" ? "jpeg" : extension.substr(1),
                               .size = {values.width, values.height, slices.size()},
                               .channels = values.channels,
                               .rgb = values.channels > 1,
                               .kind = log ? DataKind::industrial_ct : DataKind::unknown,
                               .inverted = values.inverted,
                               .notes = values.notes},
                      .type = {NumberKind::unsigned_integer, values.sample_bytes},
                      .order = std::endian::native,
                      .files = slices};
  if (log && log->spacing) {
    volume.info.index_to_world = scaling(*log->spacing);
    volume.info.in_millimetres = true;
    volume.files.push_back(log->path);
  }
  volume.set_packed("cxyzt", slices.front());
  volume.chunks = {
      {.shape = {slices.size(), values.height, values.width, values.channels},
       .chunk = {1, values.height, values.width, values.channels},
       .decode = [values, files = std::make_shared<const Paths>(slices)](
                     const ArrayShape& origin, std::span<std::byte> out, const std::stop_token&) {
         values.decode(files->at(origin.front()), out);
       }}};
  return volume;
}

}  // namespace

PictureFolder::PictureFolder(const fs::path& folder) : folder_(folder) {
  std::map<std::string, Paths> by_extension;
  for (fs::path& file : files_in(folder)) {
    if (is_one_of(extension_of(file), ".tif .tiff")) tiffs_.push_back(file);
    if (named_as_volume(file)) ++volume_files_;
    if (!is_named_as_picture(file)) continue;
    const std::string extension = lower_case_extension(file);
    by_extension[extension == ".jpeg" ? ".jpg" : extension].push_back(file);
    pictures_.push_back(std::move(file));
  }
  for (const auto& [extension, files] : by_extension) {
    for (NumberedFiles& stack : group_by_name(files)) {
      if (stack.numbers.size() < 2) continue;
      drop_own_pictures(stack);
      stack.pattern = printable(stack.pattern + extension);
      if (stack.files.size() > 1) stacks_.push_back(std::move(stack));
    }
  }
  std::ranges::stable_sort(stacks_, std::greater(),
                           [](const NumberedFiles& stack) { return stack.files.size(); });
}

bool PictureFolder::has(std::string_view series) const {
  return std::ranges::count(stacks_, series, &NumberedFiles::pattern) > 0;
}

bool PictureFolder::outnumbers_volumes() const {
  const std::size_t least = volume_files_ == 0 ? 0 : std::max(volume_files_, most_previews);
  return !stacks_.empty() && stacks_.front().files.size() > least;
}

bool PictureFolder::is_reconstruction() const {
  if (stacks_.empty() || stacks_.front().files.size() <= most_previews) return false;
  const std::optional<ScannerLog> log = find_scanner_log(stacks_.front().files.front());
  const auto is_named_by_log = [&](const fs::path& tiff) {
    return stem_of(tiff).starts_with(stem_of(log->path));
  };
  return log && log->names_slices && std::ranges::count_if(tiffs_, is_named_by_log) <= 1;
}

Paths PictureFolder::slices() const {
  Paths all;
  for (const NumberedFiles& stack : stacks_) all.insert(all.end(), stack.files.begin(), stack.files.end());
  return all;
}

StoredVolume PictureFolder::open(std::string_view series, const Progress& progress) const {
  const std::size_t next = stacks_.size() > 1 ? stacks_[1].files.size() : 0;
  if (series.empty() && next <= most_previews && 2 * next < stacks_.front().files.size())
    return open_stack(stacks_.front(), progress);
  std::vector<SeriesSummary> choices;
  choices.reserve(stacks_.size());
  for (const NumberedFiles& stack : stacks_) {
    choices.push_back({stack.pattern, "Slices from " + printable(stack.files.front().filename().string()),
                       size_of(stack), stack.files.size()});
  }
  return open_stack(stacks_[choose_series(folder_, std::move(choices), series)], progress);
}

StoredVolume PictureFolder::open_around(const fs::path& picture, const Progress& progress) const {
  for (const NumberedFiles& stack : stacks_) {
    if (std::ranges::count(stack.files, picture.filename(), &fs::path::filename) == 0) continue;
    StoredVolume volume = open_stack(stack, progress);
    volume.info.name = stack.pattern;
    return volume;
  }
  StoredVolume volume = open_picture(picture, progress);
  volume.info.notes.emplace_back(
      "This picture is not one of a run of numbered slices, and holds no scene, so it opens as one slice.");
  return volume;
}

StoredVolume PictureFolder::open_stack(const NumberedFiles& stack, const Progress& progress) const {
  check_no_gap(stack);
  Paths slices = stack.files, others;
  std::vector<std::string> notes;
  const std::set<fs::path> numbered(slices.begin(), slices.end());
  for (const fs::path& picture : pictures_) {
    if (numbered.contains(picture)) continue;
    if (notes.empty() && is_named_as_first(picture, stack) &&
        picture.extension() == slices.front().extension() && !is_own_picture(picture) &&
        size_of({.files = {picture}}) == size_of({.files = {slices.front()}})) {
      notes.push_back(printable(picture.filename().string()) +
                      " has no number, and was taken as the first slice.");
      slices.insert(slices.begin(), picture);
    } else {
      others.push_back(picture);
    }
  }
  if (!others.empty()) {
    notes.push_back(fmt::format(
        "{}{} not among the slices, and so left out.", printable(others.front().filename().string()),
        others.size() == 1 ? " is" : fmt::format(" and {} more are", others.size() - 1)));
  }
  StoredVolume volume = open_slices(slices, find_scanner_log(slices.front()), progress);
  volume.info.notes.insert(volume.info.notes.end(), notes.begin(), notes.end());
  return volume;
}

StoredVolume open_picture(const fs::path& path, const Progress& progress) {
  if (is_own_picture(path))
    refuse(path,
           "This is a picture that Pitchlight drew, and no volume. Open it in the window or with render to "
           "get its scene.");
  return open_slices({path}, std::nullopt, progress);
}

// The spacing is left as the TIFF files have it, because saved scenes are placed by that.
void note_scanner_log(StoredVolume& volume) {
  const std::optional<ScannerLog> log = find_scanner_log(volume.files.front());
  if (!log) return;
  volume.info.kind = DataKind::industrial_ct;
  if (!log->spacing || volume.info.in_millimetres) return;
  volume.info.notes.push_back(fmt::format(
      "The TIFF files give no spacing. To take that of {}, in millimetres, give --spacing {:g},{:g},{:g}.",
      printable(log->path.filename().string()), log->spacing->x, log->spacing->y, log->spacing->z));
}

}  // namespace pitchlight::io
