// ImageJ's hyperstacks, which are described by lines of "key=value".
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "io/base/text.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/tiff/descriptions.hpp"
#include "io/volume/tiff/imagej_channels.hpp"

namespace pitchlight::io {
namespace {

void calibrate(const Fields& fields, glm::dvec2 resolution, std::uint64_t slices, VolumeInfo& info) {
  const std::string unit = fields.find("unit").value_or("");
  const double across = usable_spacing(1 / resolution.x);
  // ImageJ leaves out a depth of 1. A lone slice has none to give.
  const glm::dvec3 spacing(across, usable_spacing(1 / resolution.y),
                           usable_spacing(fields.number("spacing", slices == 1 ? across : 1)));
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

void read_value_scale(const Fields& fields, VolumeInfo& info) {
  if (fields.number("cf", -1) != 0) return;  // 0 is a straight line, which is also how signed data is held.
  info.intercept = fields.number("c0", 0);
  info.slope = fields.number("c1", 1);
  if (const std::string unit = fields.find("vunit").value_or(""); lower_case(unit) != "gray value")
    info.value_unit = printable(unit);
}

}  // namespace

std::optional<PageStack> imagej_stack(const TiffContents& contents, const std::vector<TiffPage>& pages) {
  const TiffPage& first = pages.front();
  const std::string& description = contents.description_for(first);
  if (!description.starts_with("ImageJ=")) return std::nullopt;
  Lines lines(description);
  const Fields fields(first.path, lines);
  const auto count = [&](std::string_view key) {
    return std::max<std::uint64_t>(as_count(fields.number(key, 1), first.path), 1);
  };
  PageStack stack{.pages = with_implied_pages(pages, count("images"))};

  const std::uint64_t channels = count("channels") == first.shape.samples ? 1 : count("channels");
  const std::uint64_t frames = count("frames"), per_slice = checked_product(channels, frames);
  const std::uint64_t slices = stack.pages.size() / per_slice;
  if (stack.pages.size() % per_slice != 0 || count("slices") > slices) {
    refuse(first.path, fmt::format("ImageJ's description gives {} slice(s), {} channel(s) and {} frame(s), "
                                   "but the file has {} page(s).",
                                   count("slices"), channels, frames, stack.pages.size()));
  }
  ArrayAxes across{{'t', frames}, {'z', slices}, {'c', channels}};
  if (const std::string order = fields.word("order");
      std::ranges::is_permutation(order, std::string("czt"))) {
    std::ranges::sort(across, std::greater(), [&](const ArrayAxis& axis) { return order.find(axis.letter); });
  }
  stack.axes = with_page_axes(across, first.shape);
  constexpr std::uint64_t usual_channels = 4;
  if (channels > usual_channels || (channels > 1 && slices == 1 && fields.word("mode") != "composite")) {
    stack.doubt_on_axes = fmt::format(
        "ImageJ's description gives {} channels, which is also what tifffile calls slices unless it is told "
        "the axes.",
        channels);
  }
  calibrate(fields, first.resolution, slices, stack.info);
  read_value_scale(fields, stack.info);
  describe_imagej_channels(contents, fields, across, stack.info);
  // ImageJ also saves CT and MR, which are measured in millimetres and have one channel.
  if (millimetres_per(fields.find("unit").value_or("")) == millimetres_per("um") ||
      (channels > 1 && stack.doubt_on_axes.empty()))
    stack.info.kind = DataKind::light_microscopy;
  return stack;
}

}  // namespace pitchlight::io
