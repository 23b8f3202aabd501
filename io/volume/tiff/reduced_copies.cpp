#include "io/volume/tiff/reduced_copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <ranges>
#include "render/base/errors.hpp"

namespace pitchlight::io {
namespace {

constexpr std::size_t most_levels = 32;

// By one factor along both sides, which a label or an overview of the slide is not.
bool is_reduction(PageShape copy, const PageShape& whole) {
  if (copy.width > whole.width || copy.height > whole.height || copy.bytes() >= whole.bytes()) return false;
  const glm::dvec2 small(copy.width, copy.height), large(whole.width, whole.height);
  copy.width = whole.width;
  copy.height = whole.height;
  return copy == whole && std::abs(small.x * large.y - small.y * large.x) < large.x + large.y;
}

// A thumbnail has whatever size its viewer liked, and often values that were scaled for display.
bool is_by_whole_factor(const PageShape& copy, const PageShape& whole) {
  const glm::dvec2 small(copy.width, copy.height), large(whole.width, whole.height);
  const double factor = std::round((large.x + large.y) / (small.x + small.y));
  const auto fits = [&](double by) {
    return by > 1 && std::abs(large.x / by - small.x) < 1 && std::abs(large.y / by - small.y) < 1;
  };
  return fits(factor) || fits(std::exp2(std::round(std::log2(factor))));
}

}  // namespace

void link_reduced_pages(std::vector<TiffPage>& pages) {
  std::vector<TiffPage*> main;
  std::map<PageShape, std::vector<std::uint64_t>> reduced;
  for (TiffPage& page : pages) {
    if (!page.preview) main.push_back(&page);
    if (page.preview && !page.mask) reduced[page.shape].push_back(page.directory);
  }
  const PageShape& whole = main.front()->shape;
  if (std::ranges::any_of(main, [&](const TiffPage* page) { return page->shape != whole; })) return;
  for (const auto& [shape, directories] : std::views::reverse(reduced)) {
    if (directories.size() != main.size() || !is_by_whole_factor(shape, whole)) continue;
    for (std::size_t i = 0; i < main.size(); ++i) main[i]->copies.push_back(directories[i]);
  }
}

std::vector<std::vector<TiffPage>> reduced_copies(const std::vector<TiffPage>& pages,
                                                  std::vector<std::string>& notes) {
  std::size_t count = most_levels;
  for (const TiffPage& page : pages) count = std::min(count, page.copies.size());
  // Pages that are only implied share the first one's directory, and have no copies of their own.
  if (count == 0 ||
      (pages.size() > 1 && pages[0].path == pages[1].path && pages[0].directory == pages[1].directory))
    return {};
  TiffFile first_file(pages.front().path), last_file(pages.back().path);
  std::vector<std::vector<TiffPage>> levels;
  for (std::size_t k = 0; k < count; ++k) {
    TiffPage first, last;
    try {
      first = first_file.page_at(pages.front().copies[k]);
      last = last_file.page_at(pages.back().copies[k]);
    } catch (const InputError& error) {
      last.fault = error.what();
    }
    if (!first.fault.empty() || !last.fault.empty()) {
      notes.push_back(fmt::format("Reduced copy {} of the pages cannot be read, and is not used.", k + 1));
      continue;
    }
    if (first.mask || first.shape != last.shape || !is_reduction(first.shape, pages.front().shape)) continue;
    std::vector<TiffPage>& level = levels.emplace_back();
    for (const TiffPage& page : pages) {
      level.push_back({.path = page.path,
                       .shape = first.shape,
                       .number = page.number,
                       .level = k + 1,
                       .directory = page.copies[k],
                       .tile_size = first.tile_size});
    }
  }
  std::ranges::sort(levels, std::greater(), [](const auto& level) { return level.front().shape.bytes(); });
  return levels;
}

}  // namespace pitchlight::io
