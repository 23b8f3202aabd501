#pragma once

#include <filesystem>
#include <optional>

#include "app/cli/command.hpp"
#include "app/cli/layer_options.hpp"
#include "app/cli/light_options.hpp"
#include "io/view/transfer_file.hpp"

namespace pitchlight::cli {

// What the flags say about a picture. What they leave out stays as the scene has it.
struct SceneOptions {
  std::optional<std::uint64_t> channel, frame;
  std::optional<RenderMode> mode;
  std::string transfer, transfer_name;
  TransferFit transfer_fit = TransferFit::automatic;
  std::optional<double> iso_value, fov_degrees;
  std::optional<glm::dvec3> background, eye, target, up, crop_low, crop_high, clip_point, clip_normal;
  std::string view;
  bool orthographic = false;
  std::optional<Overlays> overlays;
  LightOptions light;
  LayerOptions layers;

  Selection selection_over(Selection base) const {
    return {channel.value_or(layers.channels.empty() ? base.channel : layers.channels.front()),
            frame.value_or(base.frame)};
  }
};

// The options write to `target`, which must outlive them.
void add_scene_options(std::vector<Option>& options, SceneOptions& target);

// `fresh` says that the scene is an automatic one, whose transfer function and framing may be chosen anew.
// Afterwards the scene may select another channel, and name a segmentation.
void apply_scene_options(const SceneOptions& options, const VolumeSource& source, ImageSize image, bool fresh,
                         SceneFile& file);

}  // namespace pitchlight::cli
