#include "app/cli/options/layer_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/options/values.hpp"
#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "io/looks/label_file.hpp"
#include "render/base/errors.hpp"
#include "render/looks/colour_maps.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/settings.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::cli {
namespace {

Look parse_look(const std::string& text) {
  const std::string word = io::lower_case(text);
  const std::optional<Look> look = named<Look>(look_names, word == "rgba" ? "rgb" : word);
  if (!look) throw UsageError("expected values, rgb or labels.");
  return *look;
}

std::vector<std::uint64_t> parse_channels(const std::string& text) {
  std::vector<std::uint64_t> channels;
  for (const std::string& item : parse_items(text)) channels.push_back(parse_count(item));
  if (channels.size() > most_channels)
    throw UsageError(fmt::format("expected at most {} channels.", most_channels));
  return channels;
}

// In a list, commas part the colours, so R,G,B is no use.
glm::dvec3 parse_listed_colour(const std::string& text) {
  const std::optional<glm::dvec3> colour = colour_from_text(io::lower_case(text));
  if (!colour) refuse_value(io::printable(text), "a colour such as green or '#33ff4d'");
  return *colour;
}

template <class Value, class Text>
auto list_of(Value (*parse)(Text)) {
  return [parse](const std::string& text) {
    std::vector<std::optional<Value>> values;
    for (const std::string& item : parse_items(text))
      values.push_back(item.empty() ? std::nullopt : std::optional(parse(item)));
    return values;
  };
}

template <class Parser>
auto assignments_of(Parser parse) {
  return [parse](const std::string& text) {
    std::vector<std::pair<std::string, decltype(parse(text))>> pairs;
    for (const std::string& item : parse_items(text)) {
      const std::size_t sign = item.find('=');
      if (sign == std::string::npos) refuse_value(io::printable(item), "a label, = and a value");
      pairs.emplace_back(io::trimmed(item.substr(0, sign)),
                         parse(std::string(io::trimmed(item.substr(sign + 1)))));
    }
    return pairs;
  };
}

std::string folded(std::string_view name) {
  std::string plain = io::lower_case(name);
  std::ranges::replace(plain, '_', ' ');
  return plain;
}

std::vector<LabelId> ids_meant(const std::string& item, const LabelLook& look) {
  constexpr std::uint64_t longest_range = 1 << 16;
  std::vector<LabelId> ids;
  const std::size_t dash = item.find('-');
  const auto first = io::to_count(item.substr(0, dash));
  const auto last = dash == std::string::npos ? first : io::to_count(item.substr(dash + 1));
  if (first && last) {
    if (*first < 1 || *last < *first || *last - *first >= longest_range) {
      throw UsageError(fmt::format("\"{}\": label ids start at 1, and a range rises over at most {} of them.",
                                   io::printable(item), longest_range));
    }
    for (std::uint64_t step = 0; step <= *last - *first; ++step) ids.push_back(*first + step);
    return ids;
  }
  for (const Label& label : look.listed.all()) {
    if (!item.empty() && folded(label.name) == folded(item)) ids.push_back(label.id);
  }
  if (ids.empty()) {
    throw InputError(fmt::format("No label is named \"{}\". Give its id, or the names with --label-table.",
                                 io::printable(item)));
  }
  return ids;
}

template <class Value>
void assign(LabelLook& look, const std::string& item, Value Label::* member, const Value& value) {
  for (const LabelId id : ids_meant(item, look)) set_label(look, id, member, value);
}

}  // namespace

double parse_gamma(std::string_view text) {
  const ValueRange limits = std::ranges::find(settings(), "gamma", &Setting::key)->limits;
  return parse_number_in(text, limits.low, limits.high);
}

void add_layer_options(std::vector<Option>& options, LayerOptions& target) {
  options.insert(
      options.end(),
      {parsed("--show-as", "values|rgb|labels", "What the volume's voxels are: values, colours or label ids",
              target.show_as, parse_look),
       parsed("--show-channels", "N,...", "Up to 16 channels to show together, from 0", target.channels,
              parse_channels),
       parsed("--channel-colours", "COLOUR,...", "A name or #rrggbb for each channel that is shown",
              target.channel_colours, list_of(parse_listed_colour)),
       parsed("--channel-transfers", "NAME|FILE,...", "As --transfer, for each channel that is shown",
              target.channel_transfers, parse_items),
       parsed("--channel-windows", "LOW:HIGH,...", "The values over which each channel's opacity rises",
              target.channel_windows, list_of(parse_closed_range)),
       parsed("--channel-gammas", "GAMMA,...", "As --gamma, for each channel that is shown",
              target.channel_gammas, list_of(parse_gamma)),
       parsed("--labels", "FILE", "A segmentation to draw over the volume", target.labels),
       flag("--no-labels", "Leave a scene's segmentation out", target.no_labels),
       parsed("--label-table", "FILE",
              "Names and colours: Slicer, ITK-SNAP, FreeSurfer, BIDS, or lines of id and name",
              target.label_table),
       parsed("--label-names", "ID=NAME,...", "Names for labels", target.label_names,
              assignments_of(io::printable)),
       parsed("--label-colours", "LABEL=COLOUR,...",
              "Colours for labels. A LABEL is an id, a range such as 4-9, or a name", target.label_colours,
              assignments_of(parse_listed_colour)),
       parsed("--show-labels", "LABEL,...", "Show only these labels, or all", target.shown_labels,
              parse_items),
       parsed("--hide-labels", "LABEL,...", "Hide these labels", target.hidden_labels, parse_items)});
}

void apply_channel_looks(const LayerOptions& options, Scene& scene,
                         const std::function<void(const std::string& name, Layer& layer)>& set_transfer) {
  const std::span layers = scan_layers(scene);
  std::vector<std::uint64_t> order = options.channels;
  if (order.empty()) {
    for (const Layer& layer : layers) order.push_back(layer.channel);
    std::ranges::sort(order);
  }
  const auto for_each = [&](std::string_view flag, const auto& list, const auto& apply) {
    if (!list.empty() && layers.front().look != Look::values)
      throw InputError(fmt::format("{} needs --show-as values: the volume is shown as {}.", flag,
                                   name_of(layers.front().look)));
    if (list.size() > order.size()) {
      throw InputError(
          fmt::format("{} has {} entries, but the scene shows {}. Choose the channels with --show-channels.",
                      flag, list.size(), order.size()));
    }
    for (std::size_t i = 0; i < list.size(); ++i)
      apply(list[i], *std::ranges::find(layers, order[i], &Layer::channel));
  };
  for_each("--channel-transfers", options.channel_transfers, [&](const std::string& name, Layer& layer) {
    if (!name.empty()) set_transfer(name, layer);
  });
  for_each("--channel-windows", options.channel_windows, [&](std::optional<ValueRange> window, Layer& layer) {
    if (window) layer.transfer = stretched(layer.transfer, window_of(layer.transfer), *window);
  });
  for_each("--channel-gammas", options.channel_gammas,
           [&](std::optional<double> gamma, Layer& layer) { layer.gamma = gamma.value_or(layer.gamma); });
  for_each("--channel-colours", options.channel_colours, [&](std::optional<glm::dvec3> tint, Layer& layer) {
    if (tint) layer.transfer = tinted(layer.transfer, *tint);
  });
}

void apply_label_options(const LayerOptions& options, const SampledVolume& volume, const SourceAt& sources,
                         SceneOrigin origin, SceneFile& file) {
  Scene& scene = file.scene;
  if (options.labels && (options.no_labels || options.labels->empty()))
    throw UsageError("--labels needs a file, and does not go with --no-labels.");
  if (options.labels && scene.layers.front().look == Look::labels)
    throw UsageError("--labels does not go with a volume that is itself shown as labels.");
  if (options.no_labels && has_segmentation(scene)) set_segmentation(scene, volume, std::nullopt);
  if (options.labels) {
    // The names and colours of a view that has come back are those of its own segmentation.
    const VolumeReference before = file.volumes.at(scene.layers.back().source);
    std::error_code missing;
    const bool same = *options.labels == before.path || equivalent(*options.labels, before.path, missing);
    if (origin == SceneOrigin::kept_view && !same) {
      for (Layer& layer : scene.layers) layer.labels = {};
    }
    // Labels that are listed already go on meaning the same segments.
    const bool listed = origin == SceneOrigin::scene_file || same;
    file.volumes.push_back(
        {whole_path(*options.labels), {.segments_by_place = listed && before.options.segments_by_place}});
    set_segmentation(scene, volume, file.volumes.size() - 1);
  }
  Layer* layer = label_layer(scene);
  if (layer == nullptr) {
    if (!options.label_table.empty() || !options.label_names.empty() || !options.label_colours.empty() ||
        !options.shown_labels.empty() || !options.hidden_labels.empty())
      throw UsageError("The options for labels need --labels FILE or --show-as labels.");
    return;
  }
  LabelLook& look = layer->labels;
  if (look.listed.empty() && (options.labels || options.show_as == Look::labels)) {
    if (options.label_table.empty()) read_labels_of(file.volumes.at(layer->source).path, look);
    name_labels(sources(layer->source).info(), look);
  }
  if (!options.label_table.empty()) read_label_table(options.label_table, look);
  for (const auto& [item, name] : options.label_names) assign(look, item, &Label::name, name);
  for (const auto& [item, colour] : options.label_colours) assign(look, item, &Label::colour, colour);
  const bool all = options.shown_labels == std::vector<std::string>{"all"};
  if (!options.shown_labels.empty()) set_all_visible(look, all);
  for (const std::string& item : options.shown_labels) {
    if (!all) assign(look, item, &Label::visible, true);
  }
  for (const std::string& item : options.hidden_labels) assign(look, item, &Label::visible, false);
  layer->visible = layer->visible || !options.shown_labels.empty();
}

}  // namespace pitchlight::cli
