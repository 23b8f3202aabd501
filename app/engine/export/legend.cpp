#include "app/engine/export/legend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/readouts.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight {
namespace {

struct Pen {
  double unit;
  Rgba8 ink;

  Lettering lettering(glm::dvec2 at, glm::dvec2 anchor, std::string text, double size = 0.9) const {
    return {at, anchor, std::move(text), static_cast<int>(std::lround(15 * size * unit)), ink};
  }
};

ValueRange range_to_explain(const TransferFunction& transfer, ValueRange data) {
  const ValueRange range = visible_range(transfer, data);
  // Beyond the last point nothing changes, however far the data goes.
  const ValueRange span = span_of(transfer);
  if (span.low >= range.high || span.high <= range.low || span.width() <= 0) return range;
  return {std::max(range.low, span.low), std::min(range.high, span.high)};
}

void add_colour_bar(Drawing& drawing, const TransferFunction& transfer, ValueRange range, bool projected,
                    glm::ivec2 low, glm::ivec2 high, const Pen& pen) {
  for (int y = low.y; y < high.y; ++y) {
    const double value = range.at((high.y - y - 0.5) / (high.y - low.y));
    // A projection multiplies colour by opacity, so its legend does too.
    const Rgba8 colour = to_rgba8(transfer.colour_at(value), projected ? transfer.opacity_at(value) : 1);
    drawing.emplace_back(Block{{low.x, y}, {high.x, y + 1}, colour});
  }
  const Rgba8 faint{pen.ink.r, pen.ink.g, pen.ink.b, 178};
  for (const Tick& tick :
       ticks_in(range, std::clamp(static_cast<int>((high.y - low.y) / (22 * pen.unit)), 3, 7))) {
    const glm::dvec2 at(low.x, std::floor(high.y - range.fraction_of(tick.value) * (high.y - low.y)) + 0.5);
    drawing.emplace_back(Stroke{at - glm::dvec2(4 * pen.unit, 0), at, pen.unit, faint});
    drawing.emplace_back(pen.lettering(at - glm::dvec2(7 * pen.unit, 0), {1, 0.5}, tick.text));
  }
}

void add_colour_bars(Drawing& drawing, const Scene& scene, const VolumeInfo& volume, ValueRange data,
                     ImageSize image, const Pen& pen) {
  const bool several = scan_layers(scene).size() > 1;
  std::vector<Layer> channels;
  std::ranges::copy_if(scan_layers(scene), std::back_inserter(channels), [&](const Layer& layer) {
    return layer.visible && (scene.mode != RenderMode::iso || layer.has_surface);
  });
  std::ranges::sort(channels, {}, &Layer::channel);
  const double title = 44 * pen.unit;
  const double share = (image.height - 60 * pen.unit) / std::max(1.0, static_cast<double>(channels.size()));
  const double height = std::min({190 * pen.unit, 0.4 * image.height, share - title});
  for (double top = title; const Layer& layer : channels) {
    const glm::ivec2 low(image.width - 28 * pen.unit, top), high(image.width - 17 * pen.unit, low.y + height);
    const Captions captions =
        layer.channel == scene.layers.front().channel ? scene.annotations.captions : Captions();
    const ValueRange range = captions.bar_range.value_or(
        range_to_explain(layer.transfer, several ? span_of(layer.transfer) : data));
    if (high.y > low.y)
      add_colour_bar(drawing, layer.transfer, range, is_projection(scene.mode), low, high, pen);
    const std::string& unit = captions.bar_unit.empty() ? volume.value_unit : captions.bar_unit;
    const std::string name =
        captions.bar_title.empty() && several ? channel_title(layer.channel, volume) : captions.bar_title;
    const std::string heading = fmt::format("{}{}{}", name, name.empty() || unit.empty() ? "" : ", ", unit);
    if (!heading.empty())
      drawing.emplace_back(
          pen.lettering({high.x, low.y - 10 * pen.unit}, {1, 1}, heading, several ? 0.9 : 1));
    top += height + title;
  }
}

std::string abridged(const std::string& name) {
  std::size_t end = 40;
  if (name.size() <= end) return name;
  while (end > 0 && (static_cast<unsigned char>(name[end]) & 0xC0U) == 0x80) --end;  // Inside a UTF-8 letter.
  return name.substr(0, end) + "…";
}

void add_label_key(Drawing& drawing, const LabelLook& look, std::span<const LabelId> ids, ImageSize image,
                   const Pen& pen) {
  const double pitch = 19 * pen.unit;
  // It stops above the orientation cube.
  const auto room = static_cast<std::size_t>(std::max(2.0, (image.height - 130 * pen.unit) / pitch));
  std::vector<Label> shown;
  std::size_t count = 0;
  for (const LabelId id : ids) {
    if (Label label = look.label(id); label.visible && count++ < room) shown.push_back(std::move(label));
  }
  if (count > room) shown.pop_back();
  glm::dvec2 at(17 * pen.unit, 26 * pen.unit);
  for (const Label& label : shown) {
    const glm::ivec2 low(at.x, at.y - 5.5 * pen.unit);
    drawing.emplace_back(Block{low, low + static_cast<int>(11 * pen.unit), to_rgba8(label.colour)});
    drawing.emplace_back(
        pen.lettering(at + glm::dvec2(17 * pen.unit, 0), {0, 0.5}, abridged(title_of(label))));
    at.y += pitch;
  }
  if (count > room)
    drawing.emplace_back(pen.lettering(at, {0, 0.5}, fmt::format("and {} more", count - shown.size())));
}

}  // namespace

void add_legend(Drawing& drawing, const Scene& scene, const VolumeInfo& volume, ValueRange data,
                std::span<const LabelId> label_ids, ImageSize image, double unit, Rgba8 ink) {
  if (scene.layers.front().look == Look::values)
    add_colour_bars(drawing, scene, volume, data, image, {unit, ink});
  if (const Layer* layer = label_layer(scene); layer != nullptr && layer->visible)
    add_label_key(drawing, layer->labels, label_ids, image, {unit, ink});
}

}  // namespace pitchlight
