#pragma once

#include "app/cli/options/length_options.hpp"
#include "render/scene/scene.hpp"

namespace pitchlight::cli {

// What the flags say about slices, panes and captions.
struct FigureOptions {
  std::optional<std::variant<Pane, glm::dvec3>> slice;  // Or its normal.
  std::vector<Pane> panes;
  std::optional<glm::dvec3> slice_point;
  std::optional<double> slab;
  std::optional<ValueRange> slice_window, bar_range;
  std::optional<std::string> caption, bar_title, bar_unit;
};

void add_figure_options(std::vector<Option>& options, FigureOptions& target, LengthOptions& lengths);
void apply_figure_options(const FigureOptions& options, const VolumeInfo& volume, Scene& scene);

}  // namespace pitchlight::cli
