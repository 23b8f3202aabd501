#include "render/cache/voxel_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "render/select/derived_sources.hpp"

namespace pitchlight {
namespace {

void check_overlap(const VoxelRequest& request, FieldName field) {
  const auto info_of = [&](FieldName name) {
    return request.placed(name, request.info(name.source), request.info(0));
  };
  const VolumeInfo own = info_of(field);
  for (const FieldName other : request.fields) {
    if (other.source == field.source) break;
    if (overlap(own, info_of(other))) return;
  }
  throw LiesApart(own, info_of(request.fields.front()), field.labels);
}

}  // namespace

bool VoxelRequest::is_open() const {
  return std::ranges::all_of(fields, [this](FieldName field) { return sources.at(field.source) != nullptr; });
}

std::uint64_t VoxelRequest::steps() const {
  std::uint64_t most = 1;
  for (const FieldName field : fields) most = std::max(most, info(field.source).frames);
  return most;
}

VolumeInfo VoxelRequest::placed(FieldName field, VolumeInfo own, const VolumeInfo& scan) const {
  const auto placement = [this](std::size_t source) {
    return placements.contains(source) ? placements.at(source) : Placement();
  };
  if (field.labels && field.source != 0) own = placed_over(std::move(own), scan, placement(0));
  return pitchlight::placed(std::move(own), placement(field.source));
}

SharedSource VoxelRequest::placed_source(FieldName field) const {
  return lying_as(sources.at(field.source), placed(field, info(field.source), info(0)));
}

SharedSource VoxelRequest::source_of(FieldName field) const {
  return field.labels ? with_overlaps(sources.at(field.source)) : sources.at(field.source);
}

Selection VoxelRequest::selection_of(FieldName field) const {
  return {field.channel, steps() > 1 ? own_step(info(field.source), step) : step};
}

VoxelType VoxelRequest::held_type(FieldName field) const {
  if (field.labels) return number_type(source_of(field)->info());
  return mask.empty() ? info(field.source).type : masked_type(info(field.source).type);
}

VoxelRequest VoxelRequest::at_step(std::uint64_t other) const {
  VoxelRequest request = *this;
  request.step = other;
  return request;
}

FieldName field_of(const Layer& layer) {
  return {layer.source, layer.channel, layer.look == Look::labels};
}

std::vector<FieldName> fields_of(const Layer& layer, const VolumeInfo& volume) {
  if (layer.look != Look::rgb) return {field_of(layer)};
  std::vector<FieldName> fields;
  for (std::uint64_t channel = 0; channel < std::clamp<std::uint64_t>(volume.channels, 3, 4); ++channel)
    fields.push_back({layer.source, channel});
  return fields;
}

VoxelRequest request_for(const Scene& scene, const Sources& sources, DrawingNeeds drawing) {
  check_layers(scene);
  drawing.light = drawing.light || uses_light(scene);
  drawing.two_views = drawing.window && is_side_by_side(scene);
  VoxelRequest request{{}, {}, scene.step, Pooling::mean, drawing, false, scene.mask};
  if (scene.mode == RenderMode::mip || scene.mode == RenderMode::minip)
    request.pooling =
        (scene.mode == RenderMode::mip) != scene.layers.front().inverted ? Pooling::greatest : Pooling::least;
  for (const Layer& layer : scene.layers) {
    request.sources.resize(std::max(request.sources.size(), layer.source + 1));
    if (layer.source < sources.size()) request.sources[layer.source] = sources[layer.source];
    if (layer.placement != Placement()) request.placements[layer.source] = layer.placement;
    std::ranges::copy(fields_of(layer, request.info(0)), std::back_inserter(request.fields));
  }
  return request;
}

void check_request(const VoxelRequest& request) {
  const VolumeInfo* series = nullptr;
  for (const FieldName field : request.fields) {
    const VolumeInfo& own = request.info(field.source);
    if (field.source != 0) check_overlap(request, field);
    if (series != nullptr && own.frames > 1 && own.frames != series->frames) {
      throw InputError(fmt::format("{} has {} time steps and {} has {}. It needs as many, or one.", own.name,
                                   own.frames, series->name, series->frames));
    }
    if (own.frames > 1) series = &own;
    check_selection(own, request.selection_of(field));
  }
}

}  // namespace pitchlight
