#pragma once

#include <filesystem>
#include <optional>

#include "app/cli/command.hpp"
#include "app/engine/open/opening.hpp"
#include "render/looks/first_layers.hpp"

namespace pitchlight::cli {

// What the flags say about channels and labels. In a list for the channels, an empty entry changes nothing.
struct LayerOptions {
  std::optional<Look> show_as;
  std::vector<std::uint64_t> channels;
  std::vector<std::string> channel_transfers;
  std::vector<std::optional<glm::dvec3>> channel_colours;
  std::vector<std::optional<ValueRange>> channel_windows;
  std::vector<std::optional<double>> channel_gammas;

  std::optional<std::filesystem::path> labels;
  bool no_labels = false;
  std::filesystem::path label_table;
  // A label is given by its id, a range of ids, or its name.
  std::vector<std::pair<std::string, std::string>> label_names;
  std::vector<std::pair<std::string, glm::dvec3>> label_colours;
  std::vector<std::string> shown_labels, hidden_labels;
};

double parse_gamma(std::string_view text);

void add_layer_options(std::vector<Option>& options, LayerOptions& target);

// The lists follow --show-channels, or else the scene's channels in order of index.
void apply_channel_looks(const LayerOptions& options, Scene& scene,
                         const std::function<void(const std::string& name, Layer& layer)>& set_transfer);

void apply_label_options(const LayerOptions& options, const SampledVolume& volume, const SourceAt& sources,
                         SceneOrigin origin, SceneFile& file);

}  // namespace pitchlight::cli
