#include "io/volume/tiff/tiff_stack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/base/text.hpp"
#include "io/volume/series_choice.hpp"
#include "io/volume/tiff/page_bytes.hpp"
#include "io/volume/tiff/slice_names.hpp"
#include "io/volume/tiff/tiff_series.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

// The orientation tag says where the first row and the first column belong in the picture.
glm::dmat4 upright(int orientation, const PageShape& shape) {
  const bool transposed = orientation >= 5 && orientation <= 8;
  const std::array flipped{orientation % 4 >= 2, orientation % 4 == 0 || orientation % 4 == 3};
  const glm::dvec2 last = glm::dvec2(shape.width, shape.height) - 1.0;
  glm::dmat4 matrix(1.0);
  if (transposed) std::swap(matrix[0], matrix[1]);
  for (int axis = 0; axis < 2 && orientation >= 1 && orientation <= 8; ++axis) {
    const int stored = transposed ? 1 - axis : axis;
    if (!flipped.at(axis)) continue;
    matrix[stored][axis] = -1;
    matrix[3][axis] = last[stored];
  }
  return matrix;
}

void check_pages(const std::vector<TiffPage>& pages, const fs::path& path) {
  const auto describe = [&](std::size_t i) {
    const PageShape& shape = pages[i].shape;
    return fmt::format(
        "{} is {}x{} with {} sample(s) of {}",
        pages[i].path == path ? fmt::format("page {}", i + 1) : pages[i].path.filename().string(),
        shape.width, shape.height, shape.samples, name_of(*delivered_type(shape.type)));
  };
  for (const TiffPage& page : pages) {
    if (!page.fault.empty()) refuse(page.path, page.fault);
  }
  for (std::size_t i = 1; i < pages.size(); ++i) {
    if (pages[i].shape != pages.front().shape)
      refuse(path, fmt::format("The slices differ: {}, but {}.", describe(0), describe(i)));
  }
}

void list_files(const std::vector<TiffPage>& pages, StoredVolume& volume) {
  std::set<std::string_view> seen;
  std::uint64_t unwritten = 0;
  for (const TiffPage& page : pages) {
    if (seen.insert(page.path.native()).second) volume.files.push_back(page.path);
    unwritten += page.unwritten_tiles;
  }
  if (unwritten > 0) {
    volume.info.notes.push_back(
        fmt::format("{} of the tiles or strips were never written, and are read as zeros.", unwritten));
  }
}

StoredVolume open_pages(const PageStack& stack, const fs::path& path) {
  check_pages(stack.pages, path);
  if (length_along(stack.axes, position_axis) > 1)
    refuse(path, "Several channels that are each in colour cannot be read with both slices and time steps.");
  const TiffPage& first = stack.pages.front();
  const PageShape& shape = first.shape;
  StoredVolume volume{
      .info = stack.info, .type = shape.type, .array = stack.axes, .doubt_on_axes = stack.doubt_on_axes};
  VolumeInfo& info = volume.info;
  info.format = "tiff";
  info.index_to_world *= upright(first.orientation, shape);
  pack_axes(volume.array, shape.type.bytes);
  lay_out_array(volume);
  volume.set_packed(packing_order(volume), path);
  const std::uint64_t sample_stride = shape.planar ? shape.bytes() / shape.samples : shape.type.bytes;
  info.rgb = shape.rgb && stack.colours_are_meant && info.channels == shape.samples &&
             volume.strides.channel == sample_stride;
  list_files(stack.pages, volume);
  if (info.channel_info.size() != info.channels) info.channel_info.clear();
  attach_pages(stack.pages, volume);
  return volume;
}

PageStack gathered(const TiffSeries& series, const TiffContents& contents) {
  PageStack stack = series.gather();
  if (!contents.lsm_record.empty() || contents.metamorph_planes > 0)
    stack.info.kind = DataKind::light_microscopy;
  if (contents.from_electron_microscope) stack.info.kind = DataKind::electron_microscopy;
  return stack;
}

PageStack main_stack(const fs::path& file) {
  const TiffContents contents = TiffFile(file).list_pages();
  const std::vector<TiffSeries> all = series_in(contents);
  return gathered(all[main_series(all)], contents);
}

// Each file is one slice, perhaps with a page for each channel.
PageStack stack_files(const Paths& files, const Progress& progress) {
  PageStack stack;
  std::size_t pages_in_slice = 0;
  for (const fs::path& file : files) {
    progress.advance(0);
    const PageStack slice = main_stack(file);
    if (stack.pages.empty()) {
      stack = slice;
      stack.pages.clear();
      pages_in_slice = slice.pages.size() / length_along(slice.axes, 't');
    }
    if (slice.pages.size() != pages_in_slice || length_along(slice.axes, 't') > 1) {
      refuse(file, fmt::format("The file has {} pages, where a slice of this folder has {}.",
                               slice.pages.size(), pages_in_slice));
    }
    stack.pages.insert(stack.pages.end(), slice.pages.begin(), slice.pages.end());
  }
  std::erase_if(stack.axes, [](const ArrayAxis& axis) {
    return axis.length == 1 && axis.letter != 'x' && axis.letter != 'y';
  });
  stack.axes.insert(stack.axes.begin(), {'z', files.size()});
  return stack;
}

bool are_alike(const PageStack& a, const PageStack& b) {
  return a.pages.size() == b.pages.size() && a.pages.front().shape == b.pages.front().shape;
}

// `strays` are the folder's files that are numbered with no others.
PageStack stack_group(NumberedFiles group, Paths strays, const Progress& progress) {
  check_no_gap(group);
  std::vector<std::string> notes;
  const auto first = std::ranges::find_if(strays, [&](const fs::path& file) {
    return is_named_as_first(file, group) && are_alike(main_stack(file), main_stack(group.files.front()));
  });
  if (first != strays.end()) {
    notes.push_back(fmt::format("{} has no number, and was taken as the first slice.",
                                printable(first->filename().string())));
    group.files.insert(group.files.begin(), *first);
    strays.erase(first);
  }
  if (!strays.empty()) {
    notes.push_back(
        fmt::format("{}{} not numbered as the slices are, and so left out.",
                    printable(strays.front().filename().string()),
                    strays.size() == 1 ? " is" : fmt::format(" and {} more are", strays.size() - 1)));
  }
  PageStack stack = stack_files(group.files, progress);
  stack.info.notes.insert(stack.info.notes.end(), notes.begin(), notes.end());
  return stack;
}

// Beside numbered slices, a file on its own is a preview, a projection, or a first slice with no number.
Paths take_strays(std::vector<NumberedFiles>& groups) {
  const auto is_alone = [](const NumberedFiles& group) { return group.files.size() == 1; };
  Paths strays;
  if (std::ranges::all_of(groups, is_alone)) return strays;
  for (const NumberedFiles& group : groups) {
    if (is_alone(group)) strays.push_back(group.files.front());
  }
  std::erase_if(groups, is_alone);
  return strays;
}

}  // namespace

StoredVolume open_tiff(const fs::path& path, std::string_view series, const Progress& progress) {
  const TiffContents contents = TiffFile(path).list_pages();
  const std::vector<TiffSeries> all = series_in(contents);
  const std::optional<std::size_t> chosen = series.empty() ? main_series(all) : find_series(all, series);
  if (!chosen)
    need_series(path, fmt::format("There is no series {}. Choose one of these:", series), summaries_of(all));
  progress.advance(0);
  StoredVolume volume = open_pages(gathered(all[*chosen], contents), path);
  if (all.size() == 1) return volume;
  volume.series = summaries_of(all);
  volume.shown_series = *chosen;
  if (auto note = series.empty() ? note_on_others(all, *chosen) : std::nullopt)
    volume.info.notes.push_back(std::move(*note));
  return volume;
}

std::optional<StoredVolume> open_tiff_folder(const fs::path& folder, std::string_view series,
                                             const Progress& progress) {
  Paths files = files_in(folder);
  std::erase_if(files, [](const fs::path& file) {
    return !is_one_of(extension_of(file), ".tif .tiff .btf .tf8 .lsm");
  });
  if (files.empty()) return std::nullopt;
  if (files.size() == 1 && series != files.front().filename().string())
    return open_tiff(files.front(), series, progress);

  std::vector<NumberedFiles> groups;
  std::vector<SeriesSummary> choices;
  std::vector<NumberedFiles> named = group_by_name(files);
  const Paths strays = take_strays(named);
  for (NumberedFiles& group : named) {
    const TiffContents contents = TiffFile(group.files.front()).list_pages();
    const std::vector<TiffSeries> all = series_in(contents);
    if (std::ranges::any_of(all, &TiffSeries::in_other_files))  // The files are parts of one OME set.
      return open_tiff(group.files.front(), series, progress);
    const Size3 size = all[main_series(all)].size;
    // Files that are stacks themselves might be time points or parts of one stack, so each is offered alone.
    for (const fs::path& file : size.z > 1 ? group.files : Paths()) {
      groups.push_back({.files = {file}});
      choices.push_back({file.filename().string(), "One file", size, 1});
    }
    if (size.z > 1) continue;
    choices.push_back({group.pattern,
                       "Slices from " + printable(group.files.front().filename().string()),
                       {size.x, size.y, group.files.size()},
                       group.files.size()});
    groups.push_back(std::move(group));
  }
  const NumberedFiles& chosen = groups[choose_series(folder, std::move(choices), series)];
  if (chosen.files.size() > 1) return open_pages(stack_group(chosen, strays, progress), folder);
  StoredVolume volume = open_tiff(chosen.files.front(), {}, progress);
  volume.series.clear();  // For this folder, a series is a file.
  return volume;
}

}  // namespace pitchlight::io
