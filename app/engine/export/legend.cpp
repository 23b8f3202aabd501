#include "app/engine/export/legend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/readouts.hpp"
#include "render/scene/contrast.hpp"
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
    const double opacity = transfer.opacity_at(value);
    const Rgba8 colour = to_rgba8(transfer.colour_at(value), projected || opacity == 0 ? opacity : 1);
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

std::string abridged(const std::string& name) {
  std::size_t end = 40;
  if (name.size() <= end) return name;
  while (end > 0 && (static_cast<unsigned char>(name[end]) & 0xC0U) == 0x80) --end;  // Inside a UTF-8 letter.
  return name.substr(0, end) + "…";
}

struct Bar {
  TransferFunction transfer;
  ValueRange range;
  std::string heading;
};

// The scene's captions are for the first added volume if there is one, and else for the first channel listed.
std::vector<Bar> bars_of(const Scene& scene, const VolumeInfo& scan, const LegendFacts& facts) {
  std::vector<const Layer*> layers;
  for (const Layer& layer : volume_layers(scene)) {
    if (layer.look == Look::values && layer.visible && (scene.mode != RenderMode::iso || layer.has_surface))
      layers.push_back(&layer);
  }
  // A lone scan under other volumes only says where they are.
  if (scan_layers(scene).size() == 1 && layers.size() > 1 && layers.front()->source == 0)
    layers.erase(layers.begin());
  std::ranges::stable_sort(
      layers, {}, [](const Layer* layer) { return layer->source == 0 ? layer->channel : UINT64_MAX; });
  const Layer* captioned = added_layers(scene).empty() ? scene.layers.data() : added_layers(scene).data();
  const bool several = volume_layers(scene).size() > 1;
  std::vector<Bar> bars;
  for (const Layer* layer : layers) {
    const auto leased = std::ranges::find(facts.fields, field_of(*layer), &LeasedField::name);
    const VolumeInfo& volume = leased != facts.fields.end() ? leased->info : scan;
    const Captions captions = layer == captioned ? scene.annotations.captions : Captions();
    const std::string& unit = captions.bar_unit.empty() ? volume.value_unit : captions.bar_unit;
    const std::string name =
        captions.bar_title.empty() && several ? abridged(layer_title(*layer, volume)) : captions.bar_title;
    bars.push_back({shown_transfer(*layer),
                    captions.bar_range.value_or(
                        range_to_explain(layer->transfer, several ? span_of(layer->transfer) : facts.data)),
                    fmt::format("{}{}{}", name, name.empty() || unit.empty() ? "" : ", ", unit)});
  }
  return bars;
}

// A line for each, where there is no room for bars.
void add_channel_key(Drawing& drawing, std::span<const Bar> bars, ImageSize image, const Pen& pen) {
  glm::dvec2 at(image.width - 28 * pen.unit, 26 * pen.unit);
  for (const Bar& bar : bars) {
    const glm::ivec2 low(at.x, at.y - 5.5 * pen.unit);
    drawing.emplace_back(Block{low, low + static_cast<int>(11 * pen.unit), to_rgba8(tint_of(bar.transfer))});
    drawing.emplace_back(
        pen.lettering(at - glm::dvec2(6 * pen.unit, 0), {1, 0.5},
                      fmt::format("{}  {:.4g} to {:.4g}", bar.heading, bar.range.low, bar.range.high)));
    at.y += 19 * pen.unit;
  }
}

void add_colour_bars(Drawing& drawing, std::span<const Bar> bars, bool projected, ImageSize image,
                     const Pen& pen) {
  constexpr std::size_t most_bars = 5;
  if (bars.size() > most_bars) return add_channel_key(drawing, bars, image, pen);
  const double title = 44 * pen.unit;
  const double share = (image.height - 60 * pen.unit) / std::max(1.0, static_cast<double>(bars.size()));
  const double height = std::min({190 * pen.unit, 0.4 * image.height, share - title});
  for (double top = title; const Bar& bar : bars) {
    const glm::ivec2 low(image.width - 28 * pen.unit, top), high(image.width - 17 * pen.unit, low.y + height);
    if (high.y > low.y) add_colour_bar(drawing, bar.transfer, bar.range, projected, low, high, pen);
    if (!bar.heading.empty())
      drawing.emplace_back(
          pen.lettering({high.x, low.y - 10 * pen.unit}, {1, 1}, bar.heading, bars.size() > 1 ? 0.9 : 1));
    top += height + title;
  }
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

LegendFacts legend_of(const Lease& lease) {
  const Contents* contents = lease.fields().front().contents();
  return {contents != nullptr ? ValueRange{contents->statistics.min, contents->statistics.max}
                              : lease.first().range(),
          lease.label_ids(), lease.fields()};
}

void add_legend(Drawing& drawing, const Scene& scene, const VolumeInfo& volume, const LegendFacts& facts,
                ImageSize image) {
  const Pen pen{design_unit(image), ink_over(scene.background)};
  add_colour_bars(drawing, bars_of(scene, volume, facts), is_projection(scene.mode), image, pen);
  if (const Layer* layer = label_layer(scene); layer != nullptr && layer->visible)
    add_label_key(drawing, layer->labels, facts.label_ids, image, pen);
}

void add_slice_legend(Drawing& drawing, Scene scene, const LegendFacts& facts, ImageSize image) {
  // An added volume that lies over nothing is grey, as a scan is.
  bool is_grey =
      std::ranges::none_of(scan_layers(scene), &Layer::visible) && !scene.annotations.slices.coloured;
  for (Layer& layer : volume_layers(scene)) {
    if (layer.look == Look::labels || !layer.visible) continue;
    layer.visible = layer.source != 0 && !std::exchange(is_grey, false);
  }
  scene.mode = RenderMode::dvr;
  add_legend(drawing, scene, facts.fields.front().info, facts, image);
}

}  // namespace pitchlight
