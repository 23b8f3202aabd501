#include "render/cache/voxel_request.hpp"

#include <algorithm>
#include "render/select/derived_sources.hpp"

namespace pitchlight {

Selection VoxelRequest::selection_of(FieldName field) const {
  return {field.channel, field.source == 0 || info(field.source).frames > 1 ? step : 0};
}

VoxelType VoxelRequest::held_type(FieldName field) const {
  const VolumeInfo& own = info(field.source);
  if (field.labels) return number_type(own);
  return mask.empty() ? own.type : masked_type(own.type);
}

VoxelRequest VoxelRequest::at_step(std::uint64_t other) const {
  VoxelRequest request = *this;
  request.step = other;
  return request;
}

std::vector<FieldName> fields_of(const Layer& layer, const VolumeInfo& volume) {
  if (layer.look != Look::rgb) return {{layer.source, layer.channel, layer.look == Look::labels}};
  std::vector<FieldName> fields;
  for (std::uint64_t channel = 0; channel < std::clamp<std::uint64_t>(volume.channels, 3, most_channels);
       ++channel)
    fields.push_back({layer.source, channel});
  return fields;
}

VoxelRequest request_for(const Scene& scene, const Sources& sources, DrawingNeeds drawing) {
  check_layers(scene);
  drawing.light = drawing.light || uses_light(scene);
  VoxelRequest request{{}, {}, scene.step, Pooling::mean, drawing, false, scene.mask};
  if (scene.mode == RenderMode::mip || scene.mode == RenderMode::minip)
    request.pooling =
        (scene.mode == RenderMode::mip) != scene.layers.front().inverted ? Pooling::greatest : Pooling::least;
  for (const Layer& layer : scene.layers) {
    request.sources.resize(layer.source + 1);
    if (layer.source < sources.size()) request.sources.back() = sources[layer.source];
    std::ranges::copy(fields_of(layer, request.info(0)), std::back_inserter(request.fields));
  }
  return request;
}

void check_request(const VoxelRequest& request) {
  const VolumeInfo& scan = request.info(0);
  for (const FieldName field : request.fields) {
    if (field.source != 0) check_labels_fit(placed_over(request.info(field.source), scan), scan);
    check_selection(request.info(field.source), request.selection_of(field));
  }
}

}  // namespace pitchlight
