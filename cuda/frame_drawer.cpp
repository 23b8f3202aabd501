#include "cuda/frame_drawer.hpp"

#include <algorithm>

#include "cuda/march_kernels.hpp"
#include "render/sample_sums.hpp"
#include "render/stopwatch.hpp"

namespace pitchlight::cuda {

// A multiprocessor marches at least 10^8 shaded voxels a second, so even a launch in which nothing is skipped
// and no ray ends early stays under the two seconds after which desktops reset a GPU. Each layer counts as a
// march, and so do every four bounces of a path.
int FrameDrawer::rows_per_launch(const StackPlan& plan) const {
  constexpr double voxels_per_multiprocessor = 0x1p25;
  constexpr int row_granule = 16;
  const kernel::StackParams& stack = plan.params;
  const double diagonal = std::hypot(static_cast<double>(voxels_.x), static_cast<double>(voxels_.y),
                                     static_cast<double>(voxels_.z));
  const double marches = std::max(stack.count + (stack.labels.shown ? 1 : 0), 1) *
                         (plan.painter == Painter::paths ? 1 + stack.studio.bounces / 4.0 : 1);
  const double rows = voxels_per_multiprocessor * device_.properties().multiProcessorCount /
                      (diagonal * marches * stack.frame.width);
  return static_cast<int>(std::clamp(rows / row_granule, 1.0, 4096.0)) * row_granule;
}

void FrameDrawer::launch_bands(const StackPlan& plan, const StackHandles& textures,
                               const LightHandles& fields, Rgba8* pixels) const {
  cudaStream_t stream = device_.stream().get();
  const kernel::FrameParams& whole = plan.params.frame;
  const int rows = rows_per_launch(plan);
  const SampleRun& run = plan.run;
  const TileSums sums =
      plan.painter == Painter::paths
          ? sums_for<DeviceBuffer<kernel::Tint>>(run, {whole.left, whole.top, {whole.width, whole.height}})
          : TileSums{};
  kernel::StackParams band = plan.params;
  for (int row = 0; row < whole.height; row += rows) {
    band.frame.top = whole.top + row;
    band.frame.height = std::min(rows, whole.height - row);
    auto* first = reinterpret_cast<std::uint32_t*>(pixels + ImageSize{whole.width, row}.pixels());
    if (plan.painter == Painter::paths) {
      // A run of no samples still develops the picture.
      const int samples = rows / band.frame.height;
      for (int done = 0; done == 0 || done < run.count; done += samples) {
        const PathBatch batch{run.first + done, std::min(samples, run.count - done),
                              sums.first + ImageSize{sums.pitch, row}.pixels(), sums.pitch};
        launch_paths(band, textures, batch, first, stream);
      }
    } else if (plan.painter == Painter::layers) {
      launch_layers(band, textures, fields, first, stream);
    } else if (plan.uses_fields()) {
      launch_key_lit(band, textures.channels[0], fields, first, stream);
    } else {
      launch_march(band.frame, textures.channels[0], first, stream);
    }
  }
}

FrameTimes FrameDrawer::draw(StackPlan& plan, const StackHandles& textures, PixelTarget target) {
  const Stopwatch stopwatch;
  const Stream& stream = device_.stream();
  if (!plan.listed.empty()) {
    listed_.reserve(plan.listed.size());
    listed_.write(plan.listed, stream);
    plan.params.labels.listed = listed_.data();
  }
  if (plan.uses_fields() && !fields_) fields_.emplace();
  const LightHandles fields = fields_ ? fields_->handles() : LightHandles{};
  if (plan.matter_stale) launch_matter_fields(plan.params, textures, fields, stream.get());
  const ImageSize size{plan.params.frame.width, plan.params.frame.height};
  if (!target.on_device) pixels_.reserve(size.pixels());

  // The beam turns with the camera, so it is part of a frame's cost.
  march_start_.record(stream);
  if (plan.beam_stale) launch_beam_field(plan.params.key, fields, stream.get());
  if (size.pixels() > 0)
    launch_bands(plan, textures, fields, target.on_device ? target.pixels : pixels_.data());
  march_end_.record(stream);
  march_end_.wait();
  const double total_ms = stopwatch.ms(), march_ms = march_end_.ms_since(march_start_);
  if (!target.on_device && size.pixels() > 0) pixels_.read({target.pixels, size.pixels()}, stream);
  return {std::max(total_ms - march_ms, 0.0), march_ms};
}

}  // namespace pitchlight::cuda
