#pragma once

#include "render/looks/subject.hpp"
#include "render/scene/scene.hpp"

// Transfer functions that show a volume with no help from the user.
namespace pitchlight {

// One channel, as far as its look goes. It must not outlive the volume or the values.
struct SampledChannel {
  SampledChannel(const VolumeInfo& of, const ValueSample& sample, std::uint64_t channel = 0);

  const VolumeInfo& volume;
  const ValueSample& values;
  ChannelInfo stated;  // Without a colour or a window that would show nothing.
  Subject subject;
};

TransferFunction automatic_transfer(const SampledChannel& channel, RenderMode mode);
// One channel of several. It has no colours yet.
TransferFunction stain_transfer(const SampledChannel& channel, RenderMode mode);
// A volume that is added over another: warm above 0 and cool below.
TransferFunction overlay_transfer(const SampledChannel& channel, RenderMode mode);
// A scan that labels or other volumes show through.
TransferFunction glass_transfer(const SampledChannel& channel, RenderMode mode);
// Over alpha, or the brightest colour.
TransferFunction rgb_transfer(const VolumeInfo& volume, const ValueSample& values);
TransferFunction label_transfer();  // Labels use its lighting alone.

double automatic_iso_value(const SampledChannel& channel);

// The colour that the file gives a channel, unless it is too dark to see.
std::optional<glm::dvec3> stated_colour(const VolumeInfo& volume, std::uint64_t channel);

}  // namespace pitchlight
