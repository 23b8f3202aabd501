#pragma once

#include <array>

#include "app/capture/saved_voxels.hpp"
#include "render/base/progress.hpp"

namespace pitchlight {

enum class Damage : std::uint8_t { none, never_written, differs };

// A snapshot, ready to be shown. Its values are NaN where nothing was written.
struct MarkedVolume {
  Size3 size;
  std::vector<float> values;
  std::vector<Damage> marks;
  std::uint64_t never_written = 0, differing = 0;  // Voxels, at full size.
};

// What one step of a capture shows, all in the frame of the volume that it writes.
struct StepVolumes {
  static constexpr std::size_t source = 0, before = 1, after = 2;

  std::array<std::optional<MarkedVolume>, 3> volumes;  // Empty where the capture lacks one.
  // A large volume shows one voxel in this many along each axis, with the marks of those that it stands for.
  std::uint64_t stride = 1;
};

inline constexpr std::uint64_t most_shown_voxels = std::uint64_t{1} << 24;

// The step must have a write.
StepVolumes load_step(const trace::Capture& capture, std::size_t step, const io::Bytes& voxels,
                      const Progress& progress = {}, std::uint64_t most_voxels = most_shown_voxels);

}  // namespace pitchlight
