#pragma once

#include <glm/vec2.hpp>

#include <optional>

#include "app/cli/command.hpp"
#include "app/cli/options/added_options.hpp"
#include "app/cli/options/figure_options.hpp"
#include "app/cli/options/layer_options.hpp"
#include "app/cli/options/select_options.hpp"
#include "app/cli/options/setting_options.hpp"
#include "app/engine/open/opening.hpp"
#include "io/looks/transfer_file.hpp"

namespace pitchlight::cli {

// What the flags say about a picture. What they leave out stays as the scene has it.
struct SceneOptions {
  std::optional<std::uint64_t> channel, frame;
  std::optional<RenderMode> mode;
  std::string transfer, transfer_name;
  TransferFit transfer_fit = TransferFit::automatic;
  std::optional<double> fov_degrees;
  std::optional<glm::dvec3> eye, target, up, crop_low, crop_high, clip_point, clip_normal;
  std::string view;
  bool orthographic = false;
  std::optional<Overlays> overlays;
  std::optional<glm::dvec2> key_direction;
  SettingOptions settings;
  LayerOptions layers;
  AddedOptions added;
  SelectOptions select;
  FigureOptions figure;
  LengthOptions lengths;
  bool labels_parts = true;  // Otherwise the command has its own use for --threshold.

  Selection selection_over(Selection base) const {
    return {channel.value_or(layers.channels.empty() ? base.channel : layers.channels.front()),
            frame.value_or(base.frame)};
  }
};

// The options write to `target`, which must outlive them.
void add_scene_options(std::vector<Option>& options, SceneOptions& target);

// The transfer function and the framing of an automatic scene may be chosen anew. `options` must outlive the
// result.
Opening opening_with(const SceneOptions& options);

}  // namespace pitchlight::cli
