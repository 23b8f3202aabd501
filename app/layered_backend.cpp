#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/volume.hpp"

namespace pitchlight {
namespace {

// How many times larger a resident voxel is than a stored one, in mean spacing.
double coarseness(const Layer& layer) {
  const glm::dvec3 spacing = layer.info().spacing();
  return glm::dot(spacing, to_vector(layer.reduction.factor)) / glm::dot(spacing, glm::dvec3(1.0));
}

Box resident_crop(const Box& crop, const Layer& layer) {
  const Box box = cropped_box(crop, layer.info().size), drawn = drawn_box(layer.reduction.size());
  const auto fraction = [&](glm::dvec3 index) {
    return glm::clamp((layer.reduction.to_reduced(index) - drawn.low) / (drawn.high - drawn.low), 0.0, 1.0);
  };
  return {fraction(box.low), fraction(box.high)};
}

// The scene's numbers that count stored voxels, put in resident ones.
void adapt_to_reduction(Scene& scene, const Layer& drawing, const Layer* labels) {
  if (drawing.reduction.size() != drawing.info().size) {
    scene.crop = resident_crop(scene.crop, drawing);
    const auto rescale = [scale = coarseness(drawing)](TransferFunction& transfer) {
      for (OpacityPoint& point : transfer.gradient_opacities) point.value *= scale;
    };
    rescale(scene.transfer);
    for (Channel& channel : scene.other_channels) rescale(channel.transfer);
  }
  const Layer& ids = labels != nullptr ? *labels : drawing;
  if (ids.reduction.coarse()) scene.labels.opacity = 1 - std::pow(1 - scene.labels.opacity, coarseness(ids));
}

// While the channel that a scene selects is on its way, the one that was selected stands in.
void select(Scene& scene, const Layer& drawing) {
  scene.selection = drawing.selection;
  const auto own = std::ranges::find(scene.other_channels, drawing.selection.channel, &Channel::index);
  if (own == scene.other_channels.end()) return;
  scene.transfer = own->transfer;
  scene.visible = own->visible;
  scene.other_channels.erase(own);
}

class LayeredBackend final : public Backend {
 public:
  explicit LayeredBackend(const Volume& volume) : volume_(volume) {}

  void upload(UploadMonitor& /*monitor*/) override { throw std::logic_error("a Residency uploads layers"); }
  void empty_for(Selection /*selection*/) override { throw std::logic_error("a Residency reuses layers"); }

  const Statistics& statistics() const override {
    const Statistics* known = selected().statistics();
    return known != nullptr ? *known : unknown_;
  }

  FrameTimes render(const Scene& scene, const FrameRequest& request, PixelTarget target) override {
    if (const Volume* overview = usable_overview(); overview != nullptr && !covers(scene.crop))
      return overview->backend->render(scene, request, target);
    const Layer* wanted = volume_.channel(scene.selection.channel);
    const Layer& drawing = wanted != nullptr ? *wanted : selected();
    Scene resident = scene;
    select(resident, drawing);
    adapt_to_reduction(resident, drawing, volume_.labels.get());

    // In one order, since another thread may draw the same layers with another of them selected.
    std::map<const Layer*, Layer::Hold> holds;
    for (const std::shared_ptr<Layer>& layer : volume_.layers()) {
      if (layer.get() == &drawing || layer->statistics() != nullptr) holds.try_emplace(layer.get());
    }
    for (auto& [layer, hold] : holds) hold = layer->hold();
    const Layer::Hold& own = holds.at(&drawing);
    FrameRequest layered = request;
    layered.companions = {};
    for (const auto& [layer, other] : holds) {
      if (layer == &drawing || own.evicted || other.evicted) continue;
      if (layer == volume_.labels.get()) {
        layered.companions.labels = other.backend;
      } else {
        layered.companions.channels.push_back(other.backend);
      }
    }
    return own.backend->render(resident, layered, target);
  }

  void sample_plane(const SamplePlane& plane, std::span<float> values) override {
    selected().sample_plane(plane, values);
  }

  // The voxel is one of those that are resident, as the upload's report counts them.
  VoxelTrail follow_voxel(Index3 voxel) override { return selected().hold().backend->follow_voxel(voxel); }

 private:
  const Layer& selected() const { return *volume_.channels.front(); }

  const Volume* usable_overview() const {
    return volume_.overview && !volume_.overview->evicted() ? volume_.overview.get() : nullptr;
  }

  bool covers(const Box& crop) const {
    const Size3 whole = volume_.info().size;
    return contains(selected().reduction.region, region_around(cropped_box(crop, whole), whole));
  }

  const Volume& volume_;
  Statistics unknown_;
};

}  // namespace

std::unique_ptr<Backend> make_layered_backend(const Volume& volume) {
  return std::make_unique<LayeredBackend>(volume);
}

}  // namespace pitchlight
