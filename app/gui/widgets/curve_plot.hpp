#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "app/gui/shell/landmarks.hpp"
#include "render/scene/annotations.hpp"
#include "render/scene/transfer_function.hpp"
#include "render/survey/statistics.hpp"

namespace pitchlight::gui {

// Values across, opacity up. Height goes as the cube root of opacity, which gives a fifth of the plot to the
// opacities below 0.01: the ones that decide whether a thick region is a haze or a wall.
struct PlotAxes {
  Rect rect;
  ValueRange values;
  double power = 3;

  float x_of(double value) const;
  float y_of(double opacity) const;
  double value_at(float x) const;
  double opacity_at(float y) const;
};

void draw_plot_frame(const PlotAxes& axes);
void draw_value_ticks(const PlotAxes& axes, float y);
void draw_histogram(const PlotAxes& axes, const Statistics& statistics);  // Logarithmic counts.
void draw_curve(const PlotAxes& axes, const std::function<double(double)>& opacity,
                const std::function<glm::dvec3(double)>& fill);

// The points of a curve: drag to move, click elsewhere to add, right-click to remove.
class OpacityHandles {
 public:
  // Draws the handles as landmarks "NAME 0", "NAME 1" and so on. True while the mouse is using them.
  bool edit(const char* name, const PlotAxes& axes, std::vector<OpacityPoint>& points);

  std::optional<std::size_t> selected;

 private:
  ImVec2 held_at_;  // Follows the mouse, or a tenth of its movement with Shift.
};

// The same for the colour points, on a strip that shows the colours.
class ColourHandles {
 public:
  bool edit(const PlotAxes& strip, TransferFunction& transfer);

  std::optional<std::size_t> selected;

 private:
  float held_at_ = 0;
};

// The values that a point may take without passing its neighbours.
template <class Point>
ValueRange room_for(const std::vector<Point>& points, std::size_t index) {
  return {index > 0 ? points[index - 1].value : -1e300,
          index + 1 < points.size() ? points[index + 1].value : 1e300};
}

}  // namespace pitchlight::gui
