#include "io/tiff/tiff_stack.hpp"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "io/geometry.hpp"
#include "io/series_choice.hpp"
#include "io/text.hpp"
#include "io/tiff/page_stack.hpp"
#include "io/tiff/slice_names.hpp"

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

PageStack interpret(const TiffContents& contents, std::string_view series) {
  std::optional<PageStack> stack = ome_stack(contents, series);
  if (!stack) stack = imagej_stack(contents);
  if (!stack) stack = shaped_stack(contents);
  if (!stack) {
    stack = PageStack{.pages = with_implied_pages(contents.pages, contents.metamorph_planes)};
    stack->info.size.z = stack->pages.size();
  }
  stack->info.index_to_world *= upright(contents.orientation, contents.pages.front().shape);
  return std::move(*stack);
}

void check_alike(const std::vector<TiffPage>& pages, const fs::path& path) {
  const auto describe = [&](std::size_t i) {
    const PageShape& shape = pages[i].shape;
    return fmt::format(
        "{} is {}x{} with {} sample(s) of {}",
        pages[i].path == path ? fmt::format("page {}", i + 1) : pages[i].path.filename().string(),
        shape.width, shape.height, shape.samples, name_of(*delivered_type(shape.type)));
  };
  for (std::size_t i = 1; i < pages.size(); ++i) {
    if (pages[i].shape != pages.front().shape)
      refuse(path, fmt::format("The slices differ: {}, but {}.", describe(0), describe(i)));
  }
}

std::shared_ptr<const Bytes> decode_pages(const std::vector<TiffPage>& pages, const fs::path& path,
                                          const Progress& progress) {
  const std::uint64_t page_bytes = pages.front().shape.bytes();
  // Each thread also holds a strip, which may be the whole page.
  const std::uint64_t threads = std::min<std::uint64_t>(pages.size(), tbb::info::default_concurrency());
  require_memory(page_bytes * (pages.size() + threads), path);
  auto buffer = std::make_shared<Buffer>(page_bytes * pages.size(), path);
  std::atomic<double> done = 0;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, pages.size()), [&](const auto& range) {
    std::optional<TiffFile> file;
    for (std::size_t i = range.begin(); i != range.end(); ++i) {
      if (!file || file->path() != pages[i].path) file.emplace(pages[i].path);
      file->decode(pages[i], buffer->span().subspan(i * page_bytes, page_bytes));
      progress.advance((done += 1) / static_cast<double>(pages.size()));
    }
  });
  return buffer;
}

void stream_pages(const std::vector<TiffPage>& pages, StoredVolume& volume) {
  const TiffPage& first = pages.front();
  const std::uint64_t page_bytes = first.shape.bytes();
  std::vector<FilePiece> pieces;
  bool end_to_end = true;
  for (const TiffPage& page : pages) {
    end_to_end = end_to_end && page.path == first.path &&
                 page.plain_offset == *first.plain_offset + pieces.size() * page_bytes;
    pieces.push_back({page.path, *page.plain_offset});
  }
  volume.order = first.order;
  if (end_to_end) {
    volume.bytes = std::make_shared<File>(first.path);
    volume.offset = *first.plain_offset;
  } else {
    volume.bytes = std::make_shared<JoinedFiles>(std::move(pieces), page_bytes);
  }
}

StoredVolume open_pages(const PageStack& stack, const fs::path& path, const Progress& progress) {
  const std::vector<TiffPage>& pages = stack.pages;
  check_alike(pages, path);
  const PageShape& shape = pages.front().shape;
  const bool interleaved = shape.samples > 1 && !shape.planar;
  if (interleaved && stack.info.channels > 1)
    refuse(path, "Several channels that are each in colour cannot be read.");

  StoredVolume volume{.info = stack.info, .type = shape.type, .order = std::endian::native};
  volume.info.format = "tiff";
  volume.info.size = {shape.width, shape.height, stack.info.size.z};
  volume.info.rgb = shape.rgb && volume.info.channels == 1;
  volume.info.channels *= shape.samples;
  volume.set_packed(interleaved ? "cxyzt" : "xyczt", path);
  std::set<std::string_view> seen;
  for (const TiffPage& page : pages) {
    if (seen.insert(page.path.native()).second) volume.files.push_back(page.path);
  }
  if (std::ranges::all_of(pages, [&](const TiffPage& page) {
        return page.plain_offset && page.order == pages.front().order;
      })) {
    stream_pages(pages, volume);
  } else {
    volume.bytes = decode_pages(pages, path, progress);
  }
  return volume;
}

// Each file is one slice, perhaps with a page for each channel.
PageStack stack_files(const NumberedFiles& group, const Progress& progress) {
  check_no_gap(group);
  PageStack stack;
  for (const fs::path& file : group.files) {
    progress.advance(0);
    const PageStack slice = interpret(TiffFile(file).list_pages(), {});
    if (stack.pages.empty()) stack.info = slice.info;
    if (slice.pages.size() != stack.info.channels) {
      refuse(file, fmt::format("The file has {} pages, where a slice of this folder has {}.",
                               slice.pages.size(), stack.info.channels));
    }
    stack.pages.insert(stack.pages.end(), slice.pages.begin(), slice.pages.end());
  }
  stack.info.size.z = group.files.size();
  return stack;
}

}  // namespace

StoredVolume open_tiff(const fs::path& path, std::string_view series, const Progress& progress) {
  return open_pages(interpret(TiffFile(path).list_pages(), series), path, progress);
}

std::optional<StoredVolume> open_tiff_folder(const fs::path& folder, std::string_view series,
                                             const Progress& progress) {
  Paths files = files_in(folder);
  std::erase_if(files,
                [](const fs::path& file) { return !is_one_of(extension_of(file), ".tif .tiff .btf .tf8"); });
  if (files.empty()) return std::nullopt;

  std::vector<NumberedFiles> groups;
  std::vector<SeriesSummary> choices;
  std::vector<NumberedFiles> named = group_by_name(files);
  // Beside numbered slices, a file on its own is a preview or a projection.
  const auto is_alone = [](const NumberedFiles& group) { return group.files.size() == 1; };
  if (!std::ranges::all_of(named, is_alone)) std::erase_if(named, is_alone);
  for (NumberedFiles& group : named) {
    const TiffContents contents = TiffFile(group.files.front()).list_pages();
    const PageShape& shape = contents.pages.front().shape;
    const auto set = ome_stack(contents, to_count(series) ? series : "");
    if (set && (set->pages.size() > contents.pages.size() || to_count(series) || files.size() == 1)) {
      return open_tiff(group.files.front(), series, progress);
    }
    const std::uint64_t depth = interpret(contents, {}).info.size.z;
    // Files that are stacks themselves might be time points or parts of one stack, so each is offered alone.
    for (const fs::path& file : depth > 1 ? group.files : Paths()) {
      groups.push_back({.files = {file}});
      choices.push_back({file.filename().string(), "One file", {shape.width, shape.height, depth}, 1});
    }
    if (depth > 1) continue;
    choices.push_back({group.pattern,
                       "Slices from " + printable(group.files.front().filename().string()),
                       {shape.width, shape.height, group.files.size()},
                       group.files.size()});
    groups.push_back(std::move(group));
  }
  const NumberedFiles& chosen = groups[choose_series(folder, std::move(choices), series)];
  if (chosen.files.size() == 1) return open_tiff(chosen.files.front(), {}, progress);
  return open_pages(stack_files(chosen, progress), folder, progress);
}

}  // namespace pitchlight::io
