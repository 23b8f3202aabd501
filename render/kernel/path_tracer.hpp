#pragma once

#include "render/kernel/delta_tracker.hpp"
#include "render/kernel/developing.hpp"

// The cinematic mode. Directions and normals are unit vectors in the world; points are in the volume.
namespace pitchlight::kernel {

PITCHLIGHT_KERNEL Vec3 to_linear(Vec3 colour) {
  return {powf(saturate(colour.x), display_gamma), powf(saturate(colour.y), display_gamma),
          powf(saturate(colour.z), display_gamma)};
}

// Every way of scattering is sampled in proportion to the light that it sends on, so a path's weight is the
// product of the colours that it has met, and white matter loses nothing.
template <class Fields>
class PathTracer {
 public:
  PITCHLIGHT_KERNEL PathTracer(const Medium<Fields>& medium, Random random)
      : medium_(medium), view_(medium.stack.view), studio_(medium.stack.studio), random_(random) {}

  // The light along one path through a pixel, with an amount of 1, and the depth at which it first met
  // matter; or nothing, if it passes through the volume.
  PITCHLIGHT_KERNEL PathSums sample(int column, int row) {
    const Pair within = random_.in_pixel();
    const float u = static_cast<float>(column) - 0.5f + within.u,
                v = static_cast<float>(row) - 0.5f + within.v;
    Ray ray = cast_ray(view_, view_.origin.at(u, v), view_.direction.at(u, v), view_.nearest);
    Vec3 light{}, weight{1, 1, 1};
    float depth = 0;
    for (int bounce = 0;; ++bounce) {
      const Vec3 heading = unit(view_.to_world * ray.step);
      const Collision hit = track(ray, random_.pair(Choice::flight, bounce));
      if (!hit.happened() && bounce == 0) return {};
      if (!hit.happened()) return {{light + weight * sky(heading), 1}, depth};
      if (bounce == 0) depth = depth_at(view_, ray, hit.tick);
      if (bounce == studio_.bounces) return {{light, 1}, depth};

      const Pair kind = random_.pair(Choice::kind, bounce);
      const Scatterer at = scatterer(ray, hit, heading, bounce == 0, kind.u);
      if constexpr (Medium<Fields>::paged) {
        if (bounce == 0) medium_.fields.log().scatter_at(at.point);
      }
      const Pair on_key = random_.pair(Choice::key_direction, bounce);
      const Vec3 to_key = around(medium_.stack.key.direction, mix(1, studio_.key_cosine, on_key.u), on_key.v);
      const Vec3 direct = weight * studio_.key * response(at, to_key);
      if (direct.x + direct.y + direct.z > 0 &&
          !track(leaving(at.point, to_key), random_.pair(Choice::key_flight, bounce)).happened())
        light = light + direct;

      ray = leaving(at.point, scatter(at, kind.v, random_.pair(Choice::direction, bounce), weight));
      // Russian roulette: dim paths end early, and those that go on stand for them.
      const float survival = bounce < 2 ? 1 : saturate(larger(weight.x, larger(weight.y, weight.z)));
      if (random_.next() >= survival) return {{light, 1}, depth};
      weight = weight * (1 / survival);
    }
  }

 private:
  struct Scatterer {
    Vec3 point, albedo;
    bool is_surface;  // Otherwise it scatters alike in all directions.
    Vec3 normal, mirrored;
    float reflectance;  // The share that a surface's clear coat turns back.
  };

  PITCHLIGHT_KERNEL Ray leaving(Vec3 point, Vec3 direction) const {
    return cast_ray(view_, point, view_.to_index(direction), 0);
  }

  PITCHLIGHT_KERNEL Vec3 sky(Vec3 direction) const {
    return mix(studio_.ground, studio_.sky, saturate(0.5f + dot(direction, studio_.up)));
  }

  PITCHLIGHT_KERNEL Collision track(const Ray& ray, Pair first) {
    return DeltaTracker<Fields>(medium_, ray, random_, first).run();
  }

  struct Boundary {
    Vec3 normal;       // Out of the denser side.
    float steepness;   // From 0 to 1.
    float extinction;  // On the denser side.
    float thickness;   // World lengths.
  };

  PITCHLIGHT_KERNEL Boundary boundary(const Part& part, Vec3 point, Vec3 heading) const {
    if (part.field == label_part) {
      const float voxel = medium_.stack.labels.place.voxel_length;
      const Vec3 inwards =
          view_.normal_to_world * medium_.labels().gradient(point, static_cast<int>(part.value));
      return {unit(inwards) * -1, saturate(16 * length(inwards) * voxel), part.density.amount, voxel};
    }
    const LayerParams& layer = medium_.layer_of(part.field);
    const Vec3 gradient = view_.normal_to_world * medium_.gradient(part.field, point);
    const float nodes = length(gradient), change = nodes / layer.transfer.gradient_unit;
    const float above = layer.transfer.density(part.value + change).amount * layer.units_per_length,
                below = layer.transfer.density(part.value - change).amount * layer.units_per_length;
    const bool rises_inwards = above == below ? dot(gradient, heading) > 0 : above > below;
    // How often the value, at this rate, would cross the transfer table within the volume.
    const float crossings = 0.5f * nodes / table_nodes * studio_.extent;
    return {unit(gradient) * (rises_inwards ? -1.0f : 1.0f), saturate(0.25f * (crossings - 0.5f)),
            larger(part.density.amount, larger(above, below)), 1};
  }

  // Matter is a surface where it is both steep and nearly opaque at the volume's scale.
  PITCHLIGHT_KERNEL Scatterer scatterer(const Ray& ray, const Collision& hit, Vec3 heading, bool from_camera,
                                        float chance) {
    constexpr float opaque_depth = 24;
    const Scatterer at{ray.at(hit.tick),
                       to_linear(hit.part.density.colour * (1 / hit.part.density.amount)),
                       false,
                       {},
                       {},
                       0};
    if (!medium_.material(hit.part).shaded) return at;
    Boundary edge = boundary(hit.part, at.point, heading);
    Vec3 foot = at.point;
    if (from_camera && ray.enters_by_cut && random_.next() >= share_of_gradient(hit.tick)) {
      const Vec3 face = unit(view_.normal_to_world * ray.face);
      edge = {face * (dot(face, heading) > 0 ? -1.0f : 1.0f), 1, edge.extinction, 0.1f};
      foot = ray.entry;
    }
    const float solidity = saturate(edge.extinction * studio_.extent * (1 / opaque_depth));
    if (dot(edge.normal, edge.normal) == 0 || chance >= edge.steepness * solidity * solidity) return at;

    const float cosine = -dot(heading, edge.normal), grazing = saturate(1 - cosine);
    const float fresnel = mix(0.04f, 1, grazing * grazing * grazing * grazing * grazing);
    // The collision lies within the boundary, so light leaves from just outside it.
    return {foot + view_.to_index(edge.normal) * edge.thickness,
            at.albedo,
            true,
            edge.normal,
            heading + edge.normal * (2 * cosine),
            cosine > 0 ? studio_.coat * fresnel : 0};
  }

  // The light sent back along the path for light from a direction: 1 for a white surface that faces it.
  PITCHLIGHT_KERNEL Vec3 response(const Scatterer& at, Vec3 direction) const {
    if (!at.is_surface) return at.albedo * 0.25f;
    const float cosine = dot(at.normal, direction);
    if (cosine <= 0) return {};
    const float lobe =
        0.5f * (studio_.shininess + 1) * powf(saturate(dot(at.mirrored, direction)), studio_.shininess);
    return mix(at.albedo * cosine, Vec3{lobe, lobe, lobe}, at.reflectance);
  }

  PITCHLIGHT_KERNEL Vec3 scatter(const Scatterer& at, float chance, Pair way, Vec3& weight) const {
    if (chance < at.reflectance) return around(at.mirrored, powf(way.u, 1 / (studio_.shininess + 1)), way.v);
    weight = weight * at.albedo;
    return around(at.is_surface ? at.normal : Vec3{0, 0, 1}, at.is_surface ? sqrtf(way.u) : 2 * way.u - 1,
                  way.v);
  }

  const Medium<Fields>& medium_;
  const View& view_;
  const Studio& studio_;
  Random random_;
};

// Adds samples to a pixel's sums, which the first one starts afresh, and shows it unfiltered. A sample that
// misses a brick is shown but not kept, and the pixel goes on from it the next time.
template <class Fields>
PITCHLIGHT_KERNEL void trace_pixel(const Medium<Fields>& medium, const FilmView& film, int x, int y,
                                   int first, int count) {
  const StackParams& stack = medium.stack;
  const int column = stack.view.left + x, row = stack.view.top + y;
  PathSums& stored = film.sums[static_cast<std::size_t>(y) * film.sums_pitch + x];
  PathSums sums = first == 0 ? PathSums{} : stored;
  if constexpr (!Medium<Fields>::paged) sums.samples = first;
  PathSums kept = sums;
  while (sums.samples < first + count) {
    if constexpr (Medium<Fields>::paged) medium.fields.log().begin_path();
    const PathSums path =
        PathTracer<Fields>(medium, {stack.studio.seed, column, row, sums.samples}).sample(column, row);
    const float bright = brightness_of(path.light);
    sums = {sums.light + path.light, sums.depth + path.depth, sums.squares + bright * bright,
            sums.samples + 1};
    if constexpr (Medium<Fields>::paged) {
      if (medium.fields.log().missed()) break;
      kept = sums;
    }
  }
  stored = Medium<Fields>::paged ? kept : sums;
  film.write(stack.view, x, y, exposed(stack.studio, sums.light, sums.samples),
             sums.depth / sums.light.amount);
}

}  // namespace pitchlight::kernel
