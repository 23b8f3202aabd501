#include "render/scene/contrast.hpp"

#include <algorithm>
#include <cmath>

#include "render/scene/transfer_edits.hpp"

namespace pitchlight {
namespace {

bool shows_both_signs(const TransferFunction& transfer) {
  const auto& points = transfer.opacities;
  return !points.empty() && transfer.opacity_at(0) == 0 && points.front().opacity > 0 &&
         points.back().opacity > 0;
}

// The points of one sign, as positive values.
TransferFunction half_of(const TransferFunction& transfer, double sign) {
  TransferFunction half{.colours = transfer.colours, .opacities = transfer.opacities};
  const auto take = [sign](auto& points) {
    std::erase_if(points, [sign](const auto& point) { return point.value * sign < 0; });
    for (auto& point : points) point.value *= sign;
    if (sign < 0) std::ranges::reverse(points);
  };
  take(half.colours);
  take(half.opacities);
  return half;
}

// Has `change` work on each sign by itself where there are two.
template <class Change>
TransferFunction with_halves_changed(TransferFunction transfer, const Change& change) {
  if (!shows_both_signs(transfer)) return change(transfer);
  const TransferFunction below = change(half_of(transfer, -1)), above = change(half_of(transfer, 1));
  const auto join = [&](auto curve) {
    auto& points = transfer.*curve;
    points.assign((below.*curve).rbegin(), (below.*curve).rend());
    for (auto& point : points) point.value = -std::max(point.value, 0.0);
    for (auto point : above.*curve) {
      point.value = std::max(point.value, 0.0);
      points.push_back(point);
    }
  };
  join(&TransferFunction::colours);
  join(&TransferFunction::opacities);
  return transfer;
}

TransferFunction bent(TransferFunction transfer, double gamma) {
  constexpr int pieces = 32;
  const ValueRange window = window_of(transfer);
  if (!(window.width() > 0)) return transfer;
  const TransferFunction straight = transfer;
  const auto bend = [&](auto& points, auto level_at) {
    if (points.empty()) return;
    for (int i = 0; i <= pieces; ++i) {
      const double value = window.at(std::pow(static_cast<double>(i) / pieces, gamma));
      if (std::ranges::none_of(points, [value](const auto& point) { return point.value == value; }))
        points.push_back({value, (straight.*level_at)(value)});
    }
    for (auto& point : points) {
      if (window.holds(point.value))
        point.value = window.at(std::pow(window.fraction_of(point.value), 1 / gamma));
    }
    std::ranges::stable_sort(points, {}, [](const auto& point) { return point.value; });
  };
  bend(transfer.colours, &TransferFunction::colour_at);
  bend(transfer.opacities, &TransferFunction::opacity_at);
  return transfer;
}

}  // namespace

ValueRange min_and_max(const TransferFunction& transfer) {
  return window_of(shows_both_signs(transfer) ? half_of(transfer, 1) : transfer);
}

TransferFunction with_min_and_max(TransferFunction transfer, ValueRange range) {
  // A range that reaches below 0 can only be meant for all of it.
  if (range.low < 0) return stretched(transfer, window_of(transfer), range);
  return with_halves_changed(std::move(transfer), [range](const TransferFunction& part) {
    return stretched(part, window_of(part), range);
  });
}

TransferFunction shown_transfer(const Layer& layer) {
  if (layer.gamma == 1) return layer.transfer;
  return with_halves_changed(layer.transfer,
                             [&](const TransferFunction& part) { return bent(part, layer.gamma); });
}

}  // namespace pitchlight
