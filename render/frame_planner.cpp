#include "render/frame_planner.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace pitchlight {
namespace {

using kernel::FrameParams;
using kernel::Marcher;

// Keeps pictures at 45 dB or better against half-voxel steps; docs/rendering.md has the reasoning.
constexpr float stride_tolerance = 0.05f;

// A small volume is seen magnified, and is cheap to sample finely.
constexpr double fewest_samples_across = 100;

kernel::Mat3 to_mat3(const glm::dmat3& matrix) {
  return {to_vec3(matrix[0]), to_vec3(matrix[1]), to_vec3(matrix[2])};
}

Marcher choose_marcher(const Scene& scene) {
  if (scene.mode == RenderMode::iso) return Marcher::surface;
  if (scene.mode == RenderMode::mean) return Marcher::mean;
  if (scene.mode == RenderMode::mip || scene.mode == RenderMode::minip) return Marcher::extremum;
  const auto& weights = scene.transfer.gradient_opacities;
  const bool weighted =
      std::ranges::any_of(weights, [](const OpacityPoint& point) { return point.opacity != 1; });
  if (weighted || !scene.transfer.interpolate) return Marcher::general;
  return scene.transfer.lighting.shade ? Marcher::lit : Marcher::unlit;
}

int longest_stride(Size3 size, const Scene& scene, Marcher marcher) {
  const auto across = static_cast<double>(std::max({size.x, size.y, size.z}));
  int most = kernel::most_stride;
  if (marcher == Marcher::extremum || marcher == Marcher::mean) most = kernel::ticks_per_voxel;
  // These two show hard edges, where a ray that clips a corner between two samples leaves a notch.
  if (marcher == Marcher::surface || !scene.transfer.interpolate) most = kernel::ticks_per_voxel / 2;
  return std::clamp(static_cast<int>(across / fewest_samples_across * kernel::ticks_per_voxel), 1, most);
}

void set_rays(const VolumeInfo& info, const Camera& camera, ImageSize image, FrameParams& params) {
  const glm::dmat3 to_world(info.index_to_world), to_index = glm::inverse(to_world);
  const CameraAxes axes = axes_of(camera);
  // Directions are scaled to about one voxel, which keeps ångströms and parsecs within the range of a float.
  const double scale =
      camera.orthographic ? 1 : mean_spacing(info) / glm::distance(camera.eye, camera.target);
  const double pixel = view_height(camera) / image.height * scale;
  const glm::dvec3 right = to_index * axes.right * pixel, down = to_index * axes.up * -pixel;
  const glm::dvec3 corner = right * (0.5 - image.width / 2.0) + down * (0.5 - image.height / 2.0);
  const glm::dvec3 forward = to_index * axes.forward * mean_spacing(info);
  if (camera.orthographic) {
    params.origin = {to_vec3(info.to_index(camera.target) + 0.5 + corner), to_vec3(right), to_vec3(down)};
    params.direction = {to_vec3(forward), {}, {}};
    params.nearest = -INFINITY;
  } else {
    params.origin = {to_vec3(info.to_index(camera.eye) + 0.5), {}, {}};
    params.direction = {to_vec3(forward + corner), to_vec3(right), to_vec3(down)};
    params.nearest = 0;
  }
  params.to_world = to_mat3(to_world / mean_spacing(info));
  params.normal_to_world = to_mat3(glm::transpose(to_index) * mean_spacing(info));
}

void set_bounds(const VolumeInfo& info, const Scene& scene, std::uint64_t landed_slices,
                FrameParams& params) {
  const Box box = drawn_box(info.size);
  const auto corner = [&](glm::dvec3 fraction) {
    return glm::mix(box.low, box.high, glm::clamp(fraction, 0.0, 1.0)) + 0.5;
  };
  glm::dvec3 high = corner(scene.crop.high);
  // A gradient reaches one slice further than its sample.
  if (landed_slices < info.size.z) high.z = std::min(high.z, static_cast<double>(landed_slices) - 1.5);
  params.box_low = to_vec3(corner(scene.crop.low));
  params.box_high = to_vec3(high);
  params.whole_low = to_vec3(box.low + 0.5);
  params.whole_high = to_vec3(box.high + 0.5);
  if (scene.clip.enabled && glm::length(scene.clip.normal) > 0) {
    const glm::dvec3 normal =
        glm::normalize(glm::transpose(glm::dmat3(info.index_to_world)) * scene.clip.normal);
    params.clip_normal = to_vec3(normal);
    params.clip_offset = static_cast<float>(glm::dot(normal, info.to_index(scene.clip.point) + 0.5));
  }
}

kernel::Headlight to_headlight(const Lighting& lighting) {
  if (!lighting.shade) return {1, 0, 0, 1};
  return {static_cast<float>(lighting.ambient), static_cast<float>(lighting.diffuse),
          static_cast<float>(lighting.specular), static_cast<float>(lighting.specular_power)};
}

}  // namespace

kernel::Vec3 to_vec3(glm::dvec3 vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

kernel::Affine to_affine(const glm::dmat4& matrix) {
  return {to_mat3(matrix), to_vec3(matrix[3])};
}

double mean_spacing(const VolumeInfo& info) {
  return glm::dot(info.spacing(), glm::dvec3(1.0 / 3));
}

std::shared_ptr<const Contents> contents_of(const VolumeSource& source, TexelRange range,
                                            std::vector<std::uint64_t> histogram) {
  const bool has_gaps = std::reduce(histogram.begin(), histogram.end()) < source.info().size.voxels();
  return std::make_shared<Contents>(
      Contents{range, has_gaps, to_statistics(TexelFormat(source), range, std::move(histogram))});
}

kernel::Int3 to_int3(Size3 size) {
  return {static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z)};
}

Size3 grid_size(Size3 voxels) {
  const auto cells = [](std::uint64_t count) {
    return std::max<std::uint64_t>(divide_up(count - 1, kernel::cell_voxels), 1);
  };
  return {cells(voxels.x), cells(voxels.y), cells(voxels.z)};
}

kernel::ValueRange FramePlanner::value_range(const TransferFunction& transfer,
                                             const Contents* contents) const {
  if (contents && contents->range.low <= contents->range.high) {
    // As RangesView rounds them.
    const float scale = 1.0f / static_cast<float>(format_.full_scale);
    return {contents->range.low * scale, contents->range.high * scale};
  }
  kernel::ValueRange range{0, 1};
  if (format_.texel != VoxelType::float32) return range;
  const auto include = [&](double physical) {
    const auto value = static_cast<float>(std::clamp(format_.physical_to_value(physical), -1e37, 1e37));
    range = {std::min(range.low, value - std::abs(value)), std::max(range.high, value + std::abs(value))};
  };
  for (const ColourPoint& point : transfer.colours) include(point.value);
  for (const OpacityPoint& point : transfer.opacities) include(point.value);
  return range;
}

void FramePlanner::set_levels(const Scene& scene, kernel::ValueRange values, bool has_gaps,
                              FrameParams& params) const {
  params.sign = 1;
  if (params.marcher == Marcher::extremum) {
    const bool greatest = (scene.mode == RenderMode::mip) == (format_.slope > 0);
    params.sign = greatest ? 1 : -1;
    params.threshold = greatest ? transfer_.varying.low : -transfer_.varying.high;
    params.ceiling = greatest ? transfer_.varying.high : -transfer_.varying.low;
    // A ray through NaN alone must stay clear, so it has to be told from one that stays under the threshold.
    if (has_gaps && transfer_.view.tint(params.threshold * params.sign).amount > 0)
      params.threshold = -INFINITY;
  } else if (params.marcher == Marcher::mean) {
    params.threshold = has_gaps ? -INFINITY : values.low;
  } else if (params.marcher == Marcher::surface) {
    // The inside is the end of the range that the transfer function makes more opaque, or else the higher
    // one.
    const float low = transfer_.view.tint(values.low).amount, high = transfer_.view.tint(values.high).amount;
    params.sign = (low == high ? format_.slope < 0 : low > high) ? -1 : 1;
    params.threshold = static_cast<float>(format_.physical_to_value(scene.iso_value)) * params.sign;
  }
}

FramePlan FramePlanner::plan(const Scene& scene, const FrameRequest& request, std::uint64_t landed_slices,
                             const std::shared_ptr<const Contents>& contents) {
  check_camera(scene.camera);
  const TransferFunction& transfer = scene.transfer;
  const Marcher marcher = choose_marcher(scene);
  const kernel::ValueRange values = value_range(transfer, contents.get());
  TableKey key{transfer.colours, transfer.opacities, transfer.gradient_opacities, marcher == Marcher::surface,
               contents};
  const bool table_changed = key != table_key_;
  if (table_changed) {
    transfer_ = build_transfer(transfer, format_, values, key.surface);
    table_key_ = std::move(key);
  }

  const Tile tile = request.tile.value_or(Tile{0, 0, request.image});
  const int stride = longest_stride(info_.size, scene, marcher);
  FrameParams params{
      .marcher = marcher,
      .left = tile.x,
      .top = tile.y,
      .width = tile.size.width,
      .height = tile.size.height,
      .units_per_length = static_cast<float>(mean_spacing(info_) / transfer.opacity_unit),
      .transfer = transfer_.view,
      .light = to_headlight(transfer.lighting),
      .interpolate = transfer.interpolate,
      .stride = static_cast<float>(std::min(stride, kernel::ticks_per_voxel)),
      .grid = {nullptr, {nullptr, static_cast<int>(bytes_of(format_.texel))}, to_int3(grid_size(info_.size))},
      .skip_empty = request.skip_empty,
      .background = to_vec3(scene.background),
      .transparent = request.transparent};
  set_rays(info_, scene.camera, request.image, params);
  set_bounds(info_, scene, landed_slices, params);
  set_levels(scene, values, !contents || contents->has_gaps, params);

  const kernel::CellRules rules{marcher,          params.sign, params.threshold, params.units_per_length,
                                stride_tolerance, stride};
  return {params, rules, table_changed, std::exchange(rules_, rules) != rules};
}

kernel::PlaneParams FramePlanner::plan(const SamplePlane& plane, std::uint64_t landed_slices) const {
  // While loading, stop at the centre of the last slice that has landed.
  const auto slices = static_cast<double>(landed_slices) - (landed_slices < info_.size.z ? 0.499 : 0);
  return {to_vec3(plane.origin + 0.5),
          to_vec3(plane.across),
          to_vec3(plane.down),
          to_vec3(glm::dvec3(info_.size.x, info_.size.y, slices)),
          plane.size.width,
          plane.size.height,
          static_cast<float>(format_.slope * format_.full_scale),
          static_cast<float>(format_.intercept)};
}

}  // namespace pitchlight
