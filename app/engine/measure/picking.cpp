#include "app/engine/measure/picking.hpp"
#include "render/volume/boxes.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <cmath>

namespace pitchlight {

std::optional<glm::dvec3> pick(Renderer& renderer, const Lease& lease, Scene scene, ImageSize image,
                               glm::ivec2 pixel, Film& film) {
  // A path's first collision is a matter of chance, and the same matter can be marched.
  if (scene.mode == RenderMode::cinematic) {
    scene.mode = RenderMode::dvr;
    scene.light = {};
  }
  renderer.render(scene, lease,
                  {.image = image, .tile = Tile{pixel.x, pixel.y, {1, 1}}, .depths = Depths::seen}, film);
  const float depth = film.depths().front();
  if (!std::isfinite(depth)) return std::nullopt;
  return point_at_depth(scene.camera, ray_through(scene.camera, image, glm::dvec2(pixel) + 0.5), depth);
}

std::optional<Index3> voxel_at(const VolumeInfo& volume, glm::dvec3 world) {
  const glm::dvec3 index = glm::floor(volume.to_index(world) + 0.5);
  const glm::dvec3 size = to_vector(volume.size);
  if (!all(greaterThanEqual(index, glm::dvec3(0.0))) || !all(lessThan(index, size))) return std::nullopt;
  const auto whole = [](double part) { return static_cast<std::uint64_t>(part); };
  return Index3{whole(index.x), whole(index.y), whole(index.z)};
}

glm::dvec3 centre_of(const VolumeInfo& volume, Index3 voxel) {
  return volume.to_world(to_vector(voxel));
}

}  // namespace pitchlight
