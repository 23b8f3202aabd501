#include "render/frame/layer_planner.hpp"

#include <algorithm>
#include <cfloat>

#include "render/frame/view_planner.hpp"

namespace pitchlight {
namespace {

using kernel::Marcher;

// Keeps pictures at 45 dB or better against half-voxel steps; docs/developing/rendering.md has the reasoning.
constexpr float stride_tolerance = 0.05f;

// A small volume is seen magnified, and is cheap to sample finely. Light shows more of it than colour does.
double fewest_samples_across(Marcher marcher) {
  return marcher == Marcher::unlit ? 64 : 100;
}

bool is_weighted(const TransferFunction& transfer) {
  return std::ranges::any_of(transfer.gradient_opacities,
                             [](const OpacityPoint& point) { return point.opacity != 1; });
}

Marcher choose_marcher(RenderMode mode, const TransferFunction& transfer, bool has_knots, bool has_gaps) {
  if (mode == RenderMode::iso) return Marcher::surface;
  if (mode == RenderMode::mean) return Marcher::mean;
  if (mode == RenderMode::mip || mode == RenderMode::minip) return Marcher::extremum;
  if (is_weighted(transfer) || !transfer.interpolate || has_knots) return Marcher::general;
  if (!transfer.lighting.shade) return Marcher::unlit;
  return has_gaps ? Marcher::general : Marcher::lit;
}

int longest_stride(Size3 size, const TransferFunction& transfer, Marcher marcher) {
  const auto across = static_cast<double>(std::max({size.x, size.y, size.z}));
  int most = kernel::most_stride;
  if (marcher == Marcher::extremum || marcher == Marcher::mean) most = kernel::ticks_per_voxel;
  // These two show hard edges, where a ray that clips a corner between two samples leaves a notch.
  if (marcher == Marcher::surface || !transfer.interpolate) most = kernel::ticks_per_voxel / 2;
  return std::clamp(static_cast<int>(across / fewest_samples_across(marcher) * kernel::ticks_per_voxel), 1,
                    most);
}

kernel::SkipGridView grid_of(const Field& field) {
  return {nullptr,
          {field.cell_ranges(), static_cast<int>(bytes_of(field.format().texel))},
          to_int3(grid_size(field.source().info().size))};
}

ValueSpread spread_of(const Field& field, const Contents* contents, const TransferFunction& transfer) {
  const TexelFormat& format = field.format();
  const auto to_value = [&](double physical) {
    return static_cast<float>(std::clamp(format.physical_to_value(physical), -1e37, 1e37));
  };
  if (contents != nullptr && contents->range.low <= contents->range.high) {
    // As RangesView rounds them.
    const float scale = 1.0f / static_cast<float>(format.full_scale);
    const kernel::ValueRange all{contents->range.low * scale, contents->range.high * scale};
    kernel::ValueRange bulk = all;
    const bool rises = format.slope > 0;
    if (contents->bulk.low > contents->statistics.min)
      (rises ? bulk.low : bulk.high) = to_value(contents->bulk.low);
    if (contents->bulk.high < contents->statistics.max)
      (rises ? bulk.high : bulk.low) = to_value(contents->bulk.high);
    return {all, bulk, field.sampled_values()};
  }
  kernel::ValueRange all{0, 1};
  const auto include = [&](double physical) {
    const float value = to_value(physical);
    if (format.texel == VoxelType::float32)
      all = {std::min(all.low, value - std::abs(value)), std::max(all.high, value + std::abs(value))};
  };
  for (const ColourPoint& point : transfer.colours) include(point.value);
  for (const OpacityPoint& point : transfer.opacities) include(point.value);
  return {all, all, field.sampled_values()};
}

}  // namespace

kernel::Material to_material(const Lighting& lighting) {
  if (!lighting.shade) return {1, 0, 0, 1, false};
  return {static_cast<float>(lighting.ambient), static_cast<float>(lighting.diffuse),
          static_cast<float>(lighting.specular), static_cast<float>(lighting.specular_power), true};
}

void LayerPlanner::set_levels(RenderMode mode, const Layer& layer, const TexelFormat& format, bool has_gaps,
                              kernel::LayerParams& params) const {
  const kernel::ValueRange values = values_.bulk;
  params.sign = 1;
  if (params.marcher == Marcher::extremum) {
    const bool greatest = ((mode == RenderMode::mip) != layer.inverted) == (format.slope > 0);
    params.sign = greatest ? 1 : -1;
    params.threshold = greatest ? transfer_.varying.low : -transfer_.varying.high;
    params.ceiling = greatest ? transfer_.varying.high : -transfer_.varying.low;
    if (const float width = params.ceiling - params.threshold; width > 1e-30f && width < 1e30f)
      params.peaks = {params.threshold, 254 / width};
    // A ray through NaN alone must stay clear, so it has to be told from one that stays under the threshold.
    if (has_gaps && transfer_.view.tint(params.threshold * params.sign).amount > 0)
      params.threshold = -INFINITY;
  } else if (params.marcher == Marcher::mean) {
    // Sums of the excess over a wild value would lose all the rest.
    params.threshold = has_gaps || values_.all.low < values.low ? -INFINITY : values.low;
  } else if (params.marcher == Marcher::surface) {
    // The inside is the end of the range that the transfer function makes more opaque, or else the higher
    // one.
    const float low = transfer_.view.tint(values.low).amount, high = transfer_.view.tint(values.high).amount;
    params.sign = (low == high ? format.slope < 0 : low > high) ? -1 : 1;
    params.threshold = static_cast<float>(format.physical_to_value(layer.iso_value)) * params.sign;
  }
}

LayerPlan LayerPlanner::plan(RenderMode mode, const Layer& layer, const TransferFunction& transfer,
                             const LeasedField& leased, const Field& field, const Contents* contents) {
  TableKey key{transfer.colours, transfer.opacities, transfer.gradient_opacities, mode,
               contents,         field.serial()};
  const bool table_changed = key != table_key_;
  if (table_changed) {
    values_ = spread_of(field, contents, transfer);
    transfer_ = build_transfer({transfer, field.format()}, values_, mode);
    table_key_ = std::move(key);
  }
  const bool has_gaps = contents != nullptr && contents->has_gaps;
  const Marcher marcher = choose_marcher(mode, transfer, !transfer_.knots.empty(), has_gaps);
  const int stride = longest_stride(field.source().info().size, transfer, marcher);
  const double voxel_length = mean_spacing(leased.info);
  kernel::LayerParams params{.marcher = marcher,
                             .units_per_length = static_cast<float>(voxel_length / transfer.opacity_unit),
                             .transfer = transfer_.view,
                             .material = to_material(transfer.lighting),
                             .interpolate = transfer.interpolate,
                             .weighted = is_weighted(transfer),
                             .has_gaps = has_gaps,
                             .stride = static_cast<float>(std::min(stride, kernel::ticks_per_voxel)),
                             .grid = grid_of(field)};
  set_levels(mode, layer, field.format(), contents == nullptr || has_gaps, params);
  return {params,
          {marcher, params.sign, params.threshold, params.units_per_length, stride_tolerance, stride,
           params.peaks},
          transfer_.view.majorant(-FLT_MAX, FLT_MAX),
          table_changed};
}

LayerPlan plan_label_cells(const Field& field) {
  const auto threshold = static_cast<float>(field.format().physical_to_value(0.5));
  return {{.grid = grid_of(field)}, {Marcher::surface, 1, threshold, 0, 0, 1}};
}

}  // namespace pitchlight
