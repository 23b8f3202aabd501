#include "render/scene/placing.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace pitchlight {
namespace {

double size_of(const VolumeInfo& volume) {
  const Box box = voxel_extent(volume.size);
  return glm::length((box.high - box.low) * volume.spacing());
}

// Takes what lies in the world from one placement of the scan to another.
struct Move {
  const VolumeInfo &from, &to;

  double growth() const { return size_of(to) / size_of(from); }
  void point(glm::dvec3& world) const { world = to.to_world(from.to_index(world)); }

  void view(Camera& camera, ClipPlane& clip) const {
    const glm::dvec3 back = (camera.eye - camera.target) * growth();
    point(camera.target);
    camera.eye = camera.target + back;
    point(clip.point);
    const glm::dmat3 backwards(from.index_to_world * glm::inverse(to.index_to_world));
    if (clip.normal != glm::dvec3(0.0)) clip.normal = glm::normalize(glm::transpose(backwards) * clip.normal);
  }

  void annotations(Annotations& own) const {
    for (Mark& mark : own.marks) {
      for (glm::dvec3* end : {&mark.from, &mark.to, &mark.corner}) point(*end);
    }
    if (own.slices.crosshair) point(*own.slices.crosshair);
    own.slices.slab *= growth();
    for (SliceZoom& zoom : own.slices.zooms) zoom.pan *= growth();
  }
};

}  // namespace

void set_placement(Scene& scene, std::size_t source, const VolumeInfo& file, const Placement& placement) {
  const Placement& before = std::ranges::find(scene.layers, source, &Layer::source)->placement;
  if (before == placement) return;
  const VolumeInfo from = placed(file, before), to = placed(file, placement);
  const Move move{from, to};
  const double growth = before.spacing == placement.spacing ? 1 : move.growth();
  for (Layer& layer : scene.layers) {
    if (layer.source != source) continue;
    layer.placement = placement;
    layer.transfer.opacity_unit *= growth;
    for (auto& [mode, transfer] : layer.set_aside) transfer.opacity_unit *= growth;
  }
  for (Keyframe& key : scene.timeline.keys) {
    for (KeyedLook& look : key.looks) look.transfer.opacity_unit *= look.source == source ? growth : 1;
    if (source == 0) move.view(key.camera, key.clip);
  }
  if (source != 0) return;
  move.view(scene.camera, scene.clip);
  move.annotations(scene.annotations);
}

}  // namespace pitchlight
