#pragma once

#include "render/kernel/medium.hpp"
#include "render/kernel/sampling.hpp"

// The cinematic mode. Directions and normals are unit vectors in the world; points are in the volume.
namespace pitchlight::kernel {

inline constexpr float display_gamma = 2.2f;

// Per world length. Denser matter looks no different, and would cost a collision for each free path.
inline constexpr float densest_traced = 12;

PITCHLIGHT_KERNEL Vec3 to_linear(Vec3 colour) {
  return {powf(saturate(colour.x), display_gamma), powf(saturate(colour.y), display_gamma),
          powf(saturate(colour.z), display_gamma)};
}

// Every way of scattering is sampled in proportion to the light that it sends on, so a path's weight is the
// product of the colours that it has met, and white matter loses nothing.
template <class Fetch>
class PathTracer {
 public:
  PITCHLIGHT_KERNEL PathTracer(const Medium<Fetch>& medium, Random random)
      : medium_(medium), frame_(medium.stack.frame), studio_(medium.stack.studio), random_(random) {}

  // The light along one path through a pixel, with an amount of 1; or nothing, if it passes through the
  // volume.
  PITCHLIGHT_KERNEL Tint sample(int column, int row) {
    const float u = static_cast<float>(column) - 0.5f + random_.next(),
                v = static_cast<float>(row) - 0.5f + random_.next();
    Ray ray = cast_ray(frame_, frame_.origin.at(u, v), frame_.direction.at(u, v), frame_.nearest);
    Vec3 light{}, weight{1, 1, 1};
    for (int bounce = 0;; ++bounce) {
      const Vec3 heading = unit(frame_.to_world * ray.step);
      const Collision hit = track(ray);
      if (!hit.happened()) return bounce == 0 ? Tint{} : Tint{light + weight * sky(heading), 1};
      if (bounce == studio_.bounces) return {light, 1};

      const Scatterer at = scatterer(ray, hit, heading, bounce == 0);
      const Vec3 to_key =
          random_.around(medium_.stack.key.direction, mix(1, studio_.key_cosine, random_.next()));
      const Vec3 direct = weight * studio_.key * response(at, to_key);
      if (direct.x + direct.y + direct.z > 0 && !track(leaving(at.point, to_key)).happened())
        light = light + direct;

      ray = leaving(at.point, scatter(at, weight));
      // Russian roulette: dim paths end early, and those that go on stand for them.
      const float survival = bounce < 2 ? 1 : saturate(larger(weight.x, larger(weight.y, weight.z)));
      if (random_.next() >= survival) return {light, 1};
      weight = weight * (1 / survival);
    }
  }

 private:
  struct Collision {
    Part part;
    float tick;

    PITCHLIGHT_KERNEL bool happened() const { return part.density.amount > 0; }
  };

  struct Scatterer {
    Vec3 point, albedo;
    bool is_surface;  // Otherwise it scatters alike in all directions.
    Vec3 normal, mirrored;
    float reflectance;  // The share that a surface's clear coat turns back.
  };

  PITCHLIGHT_KERNEL Ray leaving(Vec3 point, Vec3 direction) const {
    return cast_ray(frame_, point, frame_.to_index(direction), 0);
  }

  PITCHLIGHT_KERNEL Vec3 sky(Vec3 direction) const {
    return mix(studio_.ground, studio_.sky, saturate(0.5f + dot(direction, studio_.up)));
  }

  // Delta tracking: collisions come at the majorant's rate, and each is real in proportion to the extinction.
  PITCHLIGHT_KERNEL Collision track(const Ray& ray) {
    constexpr float shortest_stretch = 0.125f;  // Ticks. Carries a ray over a face despite rounding.
    const LabelRay label_ray(medium_.stack.labels, ray);
    float tick = 0, end = 0, majorant = 0, depth = random_.free_depth();
    while (true) {
      const float rate = majorant * ray.world_per_tick, across = rate * (end - tick);
      if (depth < across) {
        tick += depth / rate;
        float total = 0;
        const Part part = medium_.part_past(random_.next() * majorant, ray.at(tick), total);
        if (part.density.amount > 0) return {part, tick};
        depth = random_.free_depth();
        continue;
      }
      if (end >= ray.length) return {};
      depth -= across;
      tick = end;
      const Stretch stretch = medium_.stretch(ray, label_ray, tick);
      end = smaller(larger(stretch.end, tick + shortest_stretch), ray.length);
      majorant = smaller(stretch.majorant, densest_traced);
    }
  }

  struct Boundary {
    Vec3 normal;       // Out of the denser side.
    float steepness;   // From 0 to 1.
    float extinction;  // On the denser side.
    float thickness;   // World lengths.
  };

  PITCHLIGHT_KERNEL Boundary boundary(const Part& part, Vec3 point, Vec3 heading) const {
    if (part.channel == label_part) {
      const float voxel = medium_.stack.labels.voxel_length;
      const Vec3 inwards =
          frame_.normal_to_world * medium_.labels().gradient(point, static_cast<int>(part.value));
      return {unit(inwards) * -1, saturate(16 * length(inwards) * voxel), part.density.amount, voxel};
    }
    const FrameParams& channel = medium_.stack.channels[part.channel];
    const Vec3 gradient = frame_.normal_to_world * medium_.gradient(part.channel, point);
    const float nodes = length(gradient), change = nodes / channel.transfer.scale;
    const float above = channel.transfer.density(part.value + change).amount * channel.units_per_length,
                below = channel.transfer.density(part.value - change).amount * channel.units_per_length;
    const bool rises_inwards = above == below ? dot(gradient, heading) > 0 : above > below;
    // How often the value, at this rate, would cross the transfer table within the volume.
    const float crossings = 0.5f * nodes / table_nodes * studio_.extent;
    return {unit(gradient) * (rises_inwards ? -1.0f : 1.0f), saturate(0.25f * (crossings - 0.5f)),
            larger(part.density.amount, larger(above, below)), 1};
  }

  // Matter is a surface where it is both steep and nearly opaque at the volume's scale.
  PITCHLIGHT_KERNEL Scatterer scatterer(const Ray& ray, const Collision& hit, Vec3 heading,
                                        bool from_camera) {
    constexpr float opaque_depth = 24;
    const Scatterer at{ray.at(hit.tick),
                       to_linear(hit.part.density.colour * (1 / hit.part.density.amount)),
                       false,
                       {},
                       {},
                       0};
    if (!medium_.stack.shaded) return at;
    Boundary edge = boundary(hit.part, at.point, heading);
    Vec3 foot = at.point;
    if (from_camera && ray.enters_by_cut && random_.next() >= share_of_gradient(hit.tick)) {
      const Vec3 face = unit(frame_.normal_to_world * ray.face);
      edge = {face * (dot(face, heading) > 0 ? -1.0f : 1.0f), 1, edge.extinction, 0.1f};
      foot = ray.entry;
    }
    const float solidity = saturate(edge.extinction * studio_.extent * (1 / opaque_depth));
    if (dot(edge.normal, edge.normal) == 0 || random_.next() >= edge.steepness * solidity * solidity)
      return at;

    const float cosine = -dot(heading, edge.normal), grazing = saturate(1 - cosine);
    const float fresnel = mix(0.04f, 1, grazing * grazing * grazing * grazing * grazing);
    // The collision lies within the boundary, so light leaves from just outside it.
    return {foot + frame_.to_index(edge.normal) * edge.thickness,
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

  PITCHLIGHT_KERNEL Vec3 scatter(const Scatterer& at, Vec3& weight) {
    const float choice = random_.next(), height = random_.next();
    if (choice < at.reflectance)
      return random_.around(at.mirrored, powf(height, 1 / (studio_.shininess + 1)));
    weight = weight * at.albedo;
    return random_.around(at.is_surface ? at.normal : Vec3{0, 0, 1},
                          at.is_surface ? sqrtf(height) : 2 * height - 1);
  }

  const Medium<Fetch>& medium_;
  const FrameParams& frame_;
  const Studio& studio_;
  Random random_;
};

// An S-curve that leaves middle grey where it is, and never quite reaches white.
PITCHLIGHT_KERNEL float filmic(float light) {
  const float raised = powf(smaller(light, 1e6f), 1.35f);
  return raised / (raised + 0.45f);
}

// The paths that met matter give the colour, and their share gives its opacity, so the background stays as
// set.
PITCHLIGHT_KERNEL std::uint32_t develop(const StackParams& stack, Tint sum, int samples) {
  if (sum.amount == 0) return finish_pixel(stack.frame, {});
  const auto shown = [&](float total) {
    const float light = total / sum.amount * stack.studio.exposure;
    return powf(stack.studio.filmic ? filmic(light) : saturate(light), 1 / display_gamma);
  };
  const Tint opaque{{shown(sum.colour.x), shown(sum.colour.y), shown(sum.colour.z)}, 1};
  return finish_pixel(stack.frame, opaque * (sum.amount / static_cast<float>(samples)));
}

// Adds samples to a pixel's sum, which the first one starts afresh, and returns the pixel.
template <class Fetch>
PITCHLIGHT_KERNEL std::uint32_t traced_pixel(const Medium<Fetch>& medium, int column, int row, int first,
                                             int count, Tint& stored) {
  Tint sum = first == 0 ? Tint{} : stored;
  for (int sample = first; sample < first + count; ++sample)
    sum =
        sum + PathTracer<Fetch>(medium, {medium.stack.studio.seed, column, row, sample}).sample(column, row);
  stored = sum;
  return develop(medium.stack, sum, first + count);
}

}  // namespace pitchlight::kernel
