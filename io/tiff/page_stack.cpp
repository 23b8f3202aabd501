#include "io/tiff/page_stack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/formats/formats.hpp"
#include "io/formats/text_header.hpp"
#include "io/geometry.hpp"
#include "io/text.hpp"

namespace pitchlight::io {
namespace {

void calibrate_imagej(const Fields& fields, glm::dvec2 resolution, VolumeInfo& info) {
  const std::string unit = fields.find("unit").value_or("");
  const double across = usable_spacing(1 / resolution.x);
  // ImageJ leaves out a depth of 1. A lone slice has none to give.
  const glm::dvec3 spacing(across, usable_spacing(1 / resolution.y),
                           usable_spacing(fields.number("spacing", info.size.z == 1 ? across : 1)));
  const auto millimetres = millimetres_per(unit);
  if (unit.empty() && !fields.has("spacing")) return;
  info.index_to_world = scaling(spacing);
  if (!millimetres) return;
  const auto along = [&](std::string_view key) {
    return millimetres_per(fields.find(key).value_or(unit)).value_or(*millimetres);
  };
  scale_world(info, {*millimetres, along("yunit"), along("zunit")});
  info.in_millimetres = true;
}

// The text between the brackets or quotes that follow `key` in a flat JSON object.
std::string_view json_member(std::string_view object, std::string_view key, char opening, char closing) {
  const std::size_t start = object.find(opening, object.find(':', object.find(key)));
  return start == std::string_view::npos
             ? ""
             : object.substr(start + 1, object.find(closing, start + 1) - start - 1);
}

}  // namespace

std::uint64_t page_index(const VolumeInfo& info, std::uint64_t channel, std::uint64_t slice,
                         std::uint64_t frame) {
  return (frame * info.size.z + slice) * info.channels + channel;
}

std::vector<TiffPage> with_implied_pages(std::vector<TiffPage> pages, std::uint64_t count) {
  if (pages.size() != 1 || count <= 1) return pages;
  const TiffPage first = pages.front();
  if (!first.plain_offset || count > max_voxels_per_side) {
    refuse(first.path,
           fmt::format("The file is said to hold {} pages, but only the first can be found.", count));
  }
  require_bytes(File(first.path), *first.plain_offset, checked_product(count, first.shape.bytes()));
  pages.resize(count, first);
  for (std::uint64_t i = 0; i < count; ++i) *pages[i].plain_offset += i * first.shape.bytes();
  return pages;
}

std::optional<PageStack> imagej_stack(const TiffContents& contents) {
  if (!contents.description.starts_with("ImageJ=")) return std::nullopt;
  const TiffPage& first = contents.pages.front();
  Lines lines(contents.description);
  const Fields fields(first.path, lines);
  const auto count = [&](std::string_view key) {
    return std::max<std::uint64_t>(as_count(fields.number(key, 1), first.path), 1);
  };
  PageStack stack{.pages = with_implied_pages(contents.pages, count("images"))};

  VolumeInfo& info = stack.info;
  info.channels = first.shape.samples > 1 && count("channels") == first.shape.samples ? 1 : count("channels");
  info.frames = count("frames");
  const std::uint64_t per_slice = checked_product(info.channels, info.frames);
  info.size.z = stack.pages.size() / per_slice;
  if (stack.pages.size() % per_slice != 0 || (count("slices") > info.size.z)) {
    refuse(first.path, fmt::format("ImageJ's description gives {} slice(s), {} channel(s) and {} frame(s), "
                                   "but the file has {} page(s).",
                                   count("slices"), info.channels, info.frames, stack.pages.size()));
  }
  calibrate_imagej(fields, contents.resolution, info);
  if (fields.number("cf", -1) == 0) {  // A straight line, which is also how ImageJ holds signed data.
    info.intercept = fields.number("c0", 0);
    info.slope = fields.number("c1", 1);
    if (const std::string unit = fields.find("vunit").value_or(""); lower_case(unit) != "gray value")
      info.value_unit = printable(unit);
  }
  return stack;
}

std::optional<PageStack> shaped_stack(const TiffContents& contents) {
  if (!contents.description.starts_with('{')) return std::nullopt;
  const std::vector<double> shape =
      to_numbers(json_member(contents.description, "\"shape\"", '[', ']'), ", ");
  const TiffPage& first = contents.pages.front();
  std::vector<TiffPage> pages = contents.pages;
  if (contents.description.find("\"truncated\": true") != std::string::npos) {
    const double values = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
    pages = with_implied_pages(pages,
                               as_count(values, first.path) / (first.shape.bytes() / first.shape.type.bytes));
  }
  // The leading indices count the pages.
  std::size_t leading = 0;
  for (double seen = 1; seen != static_cast<double>(pages.size()); seen *= shape[leading++]) {
    if (leading == shape.size() || shape[leading] < 1) return std::nullopt;
  }
  if (leading == 0 || leading > 3) return std::nullopt;
  std::string axes = lower_case(json_member(contents.description, "\"axes\"", '"', '"').substr(0, leading));
  if (axes.size() != leading || axes.find_first_not_of("czt") != std::string::npos)
    axes = std::array{"z", "tz", "tzc"}.at(leading - 1);

  PageStack stack{.info = {.size = {.z = 1}}, .pages = pages};
  const std::array extents{&stack.info.channels, &stack.info.size.z, &stack.info.frames};
  const auto slot = [&](std::size_t axis) { return std::string_view("czt").find(axes[axis]); };
  for (std::size_t axis = 0; axis < leading; ++axis) *extents[slot(axis)] = as_count(shape[axis], first.path);
  if (page_index(stack.info, 0, 0, stack.info.frames) != pages.size()) return std::nullopt;
  for (std::uint64_t page = 0; page < pages.size(); ++page) {
    std::array<std::uint64_t, 3> at{};
    for (std::uint64_t axis = leading, rest = page; axis-- > 0; rest /= *extents[slot(axis)])
      at[slot(axis)] = rest % *extents[slot(axis)];
    stack.pages[page_index(stack.info, at[0], at[1], at[2])] = pages[page];
  }
  return stack;
}

}  // namespace pitchlight::io
