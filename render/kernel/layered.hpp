#pragma once

#include "render/kernel/key_lamp.hpp"
#include "render/kernel/medium.hpp"

// Several channels, colours of a volume's own, and labels, along one ray.
namespace pitchlight::kernel {

// Where layers overlap, their extinctions add, and each gives its colour in proportion.
template <class Fetch, class LightFetch>
class LayerCompositor {
 public:
  // With `labels_alone`, the channels are left out.
  PITCHLIGHT_KERNEL LayerCompositor(const Medium<Fetch>& medium, const LightTextures<LightFetch>& fields,
                                    const Ray& ray, bool labels_alone)
      : medium_(medium),
        stack_(medium.stack),
        fields_(fields),
        ray_(ray),
        label_ray_(stack_.labels, ray),
        count_(labels_alone ? 0 : stack_.count) {}

  PITCHLIGHT_KERNEL Tint run(float jitter) {
    constexpr float longest = most_stride;
    // Half of a label's voxel, because a ray that clips a corner between two samples leaves a notch.
    const float label_stride = clamp(0.5f / length(label_ray_.ray.step), 0.25f, longest);
    Vec3 colour{};
    float transmittance = 1, tick = 0;
    bool continues = false;
    // As a member, an array would put the whole object in memory, and on a GPU all that it refers to as well.
    float last_values[most_layers]{};
    while (tick < ray_.length && transmittance >= least_transmittance) {
      const Stretch labels = label_stretch(stack_.labels, label_ray_, tick, cell_margin);
      Outlook ahead{labels.majorant > 0 ? tick : labels.end, 0};
      ahead.stride = clamp(ahead.clear_until - tick, label_stride, longest);
      look_at_channels(tick, ahead);
      const float landing = landing_before(ahead.clear_until, jitter);
      if (stack_.frame.skip_empty && landing >= tick + ticks_per_voxel) {
        tick = landing;
        continues = false;
        label_ = 0;
        continue;
      }
      const float end = smaller(tick + ahead.stride * (tick == 0 ? 1 - 0.9f * jitter : 1), ray_.length);
      const Tint depth = channel_depths(tick, end, continues, last_values) + label_depth(tick, end);
      if (depth.amount > 0) {
        const float amount = transmittance - transmittance * expf(-depth.amount);
        transmittance -= amount;
        colour = colour + depth.colour * (amount / depth.amount);
      }
      tick = end;
      continues = true;
    }
    return {colour, 1 - transmittance};
  }

 private:
  struct Outlook {
    float clear_until, stride;
  };

  PITCHLIGHT_KERNEL void look_at_channels(float tick, Outlook& ahead) const {
    if (count_ == 0) return;
    const Vec3 index = stack_.channels[0].grid.cell_of(ray_.at(tick));
    // The grid knows nothing of how a volume's own colours vary.
    int clearance = most_clearance,
        stride = stack_.mixing == Mixing::transfer ? most_stride : ticks_per_voxel;
    for (int i = stack_.mixing == Mixing::rgba ? 3 : 0; i < count_; ++i) {
      const Cell cell = stack_.channels[i].grid.at(index);
      clearance = clamp(cell.clearance, 0, clearance);
      stride = clamp(cell.stride, 1, stride);
    }
    ahead = {smaller(clearance > 0 ? exit_tick(ray_, index, clearance) : tick, ahead.clear_until),
             smaller(static_cast<float>(stride), ahead.stride)};
  }

  PITCHLIGHT_KERNEL Tint shaded(Tint depth, float tick, Vec3 gradient) const {
    const KeyLight& key = stack_.key;
    if (!key.shadows && !key.occlusion)
      return {Headlamp::shade(stack_.frame, ray_, tick, depth, gradient), depth.amount};
    return {KeyLamp<LightFetch>{key, fields_, stack_.shaded}.shade(stack_.frame, ray_, tick, depth, gradient),
            depth.amount};
  }

  // The optical depth from one tick to another, and lit colour times that.
  PITCHLIGHT_KERNEL Tint channel_depths(float from, float to, bool continues, float* last_values) {
    const float middle = 0.5f * (from + to), world = (to - from) * ray_.world_per_tick;
    const bool integrates = stack_.mixing == Mixing::transfer && stack_.frame.interpolate;
    Tint sum{};
    for (int i = 0; i < count_ && i < medium_.channel_parts(); ++i) {
      Part part = integrates ? mean_part(i, from, to, continues, last_values[i])
                             : medium_.channel_part(i, ray_.at(middle));
      if (!(part.density.amount > 0)) continue;
      const FrameParams& channel = stack_.channels[part.channel];
      const bool weighted = integrates && channel.marcher == Marcher::general;
      const Vec3 gradient =
          stack_.shaded || weighted ? medium_.gradient(part.channel, ray_.at(middle)) : Vec3{};
      if (weighted) part.density = part.density * gradient_weight(channel, gradient);
      sum = sum + shaded(part.density * world, middle, gradient);
    }
    return sum;
  }

  PITCHLIGHT_KERNEL Part mean_part(int index, float from, float to, bool continues, float& last) const {
    const FrameParams& channel = stack_.channels[index];
    const float first = continues ? last : medium_.sampler(index).at(ray_.at(from));
    last = medium_.sampler(index).at(ray_.at(to));
    const TransferView& transfer = channel.transfer;
    if (first <= transfer.clear_below && last <= transfer.clear_below) return {};
    const TableSpan span = transfer.between(transfer.node(first, 0), transfer.node(last, 1), 1);
    return {span.sum * (transfer.quantum * ln_2 * channel.units_per_length / span.nodes), index, last};
  }

  // A label is lit where the ray enters it, since it has no gradient further in.
  PITCHLIGHT_KERNEL Tint label_depth(float from, float to) {
    if (!stack_.labels.shown) return {};
    const float middle = 0.5f * (from + to);
    const int id = medium_.labels().id_at(ray_.at(middle));
    if (id != label_) {
      label_ = id;
      label_density_ = medium_.labels().density(id);
      label_gradient_ = label_density_.amount > 0 && stack_.shaded
                            ? medium_.labels().gradient(ray_.at(middle), id)
                            : Vec3{};
      if (dot(label_gradient_, label_gradient_) < 1e-6f) label_gradient_ = ray_.face;
    }
    if (id == 0 || label_density_.amount == 0) return {};
    return shaded(label_density_ * ((to - from) * ray_.world_per_tick), middle, label_gradient_);
  }

  const Medium<Fetch>& medium_;
  const StackParams& stack_;
  const LightTextures<LightFetch>& fields_;
  const Ray& ray_;
  LabelRay label_ray_;
  int count_;
  int label_ = 0;
  Tint label_density_{};
  Vec3 label_gradient_{};
};

// Projections add, as light from several stains does.
template <class Fetch>
PITCHLIGHT_KERNEL Tint project_channels(const Medium<Fetch>& medium, const Ray& ray) {
  Tint sum{};
  for (int index = 0; index < medium.stack.count; ++index) {
    const FrameParams& channel = medium.stack.channels[index];
    const PointSampler<Fetch> sampler = medium.sampler(index);
    const Tint tint = channel.marcher == Marcher::extremum ? project_extremum(channel, sampler, ray)
                      : channel.marcher == Marcher::mean   ? project_mean(channel, sampler, ray)
                                                           : find_surface(channel, sampler, ray);
    sum = {sum.colour + tint.colour, mix(sum.amount, 1, tint.amount)};
  }
  return sum;
}

template <class Fetch, class LightFetch>
PITCHLIGHT_KERNEL std::uint32_t layered_pixel(const Medium<Fetch>& medium,
                                              const LightTextures<LightFetch>& fields, int column, int row) {
  const StackParams& stack = medium.stack;
  const Ray ray = cast_ray(stack.frame, column, row);
  if (ray.length <= 0) return finish_pixel(stack.frame, {});
  const bool projects = stack.count > 0 && !composites(stack.channels[0].marcher);
  const Tint front =
      LayerCompositor<Fetch, LightFetch>(medium, fields, ray, projects).run(pixel_jitter(column, row));
  return finish_pixel(stack.frame,
                      projects ? front + project_channels(medium, ray) * (1 - front.amount) : front);
}

}  // namespace pitchlight::kernel
