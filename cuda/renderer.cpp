#include "cuda/renderer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "cuda/grid_kernels.hpp"
#include "cuda/march_kernels.hpp"
#include "render/stopwatch.hpp"

namespace pitchlight::cuda {

Renderer::Renderer(const Device& device, const VolumeTexture& volume, const VolumeSource& source)
    : device_(device),
      volume_(volume),
      planner_(source),
      table_(1),
      ranges_(grid_size(volume.size()).voxels() * 2 * bytes_of(volume.format().texel)),
      cells_(grid_size(volume.size()).voxels()),
      scratch_(cells_.size()) {}

Statistics Renderer::survey() {
  const Stream& stream = device_.stream();
  const auto ordered = [](float value) { return flip_negative(std::bit_cast<int>(value)); };
  const auto plain = [](int key) { return std::bit_cast<float>(flip_negative(key)); };
  OrderedRange found{ordered(INFINITY), ordered(-INFINITY)};
  DeviceBuffer<OrderedRange> overall(1);
  overall.write({&found, 1}, stream);
  launch_measure_cells(volume_.texels(), to_int3(grid_size(volume_.size())), ranges_.data(), overall.data(),
                       stream.get());
  overall.read({&found, 1}, stream);
  const TexelRange range{plain(found.low), plain(found.high)};

  const kernel::Binning binning = choose_binning(volume_.format(), range);
  DeviceBuffer<std::uint64_t> counts(binning.bins);
  counts.clear(stream);
  launch_histogram(volume_.texels(), binning, counts.data(), stream.get());
  Statistics statistics = to_statistics(volume_.format(), range, counts.read(stream));
  contents_ = {
      range, std::reduce(statistics.histogram.begin(), statistics.histogram.end()) < volume_.size().voxels()};
  return statistics;
}

void Renderer::forget_contents() {
  contents_.reset();
  planner_.forget();
}

kernel::FrameParams Renderer::prepare(const Scene& scene, const FrameRequest& request,
                                      std::uint64_t landed_slices) {
  FramePlan plan = planner_.plan(scene, request, landed_slices, contents_);
  kernel::FrameParams& frame = plan.params;
  try {
    if (plan.table_changed) table_.write({frame.transfer.table, 1}, device_.stream());
    frame.transfer.table = table_.data();
    if (!contents_) return frame;
    frame.grid.cells = cells_.data();
    frame.grid.ranges.pairs = ranges_.data();
    if (plan.table_changed || plan.rules_changed) {
      launch_classify_cells(frame.grid, plan.rules, frame.transfer, cells_.data(), scratch_.data(),
                            device_.stream().get());
    }
    return frame;
  } catch (const std::exception&) {
    planner_.forget();
    throw;
  }
}

// A multiprocessor marches at least 10^8 shaded voxels a second, so even a launch in which nothing is skipped
// and no ray ends early stays under the two seconds after which desktops reset a GPU.
int Renderer::rows_per_launch(int width) const {
  constexpr double voxels_per_multiprocessor = 0x1p25;
  constexpr int row_granule = 16;
  const Size3 size = volume_.size();
  const double diagonal =
      std::hypot(static_cast<double>(size.x), static_cast<double>(size.y), static_cast<double>(size.z));
  const double rows =
      voxels_per_multiprocessor * device_.properties().multiProcessorCount / (diagonal * width);
  return static_cast<int>(std::clamp(rows / row_granule, 1.0, 4096.0)) * row_granule;
}

FrameTimes Renderer::render(const Scene& scene, const FrameRequest& request, std::uint64_t landed_slices,
                            PixelTarget target) {
  const Stopwatch stopwatch;
  const Stream& stream = device_.stream();
  const kernel::FrameParams whole = prepare(scene, request, landed_slices);
  const ImageSize size{whole.width, whole.height};
  if (size.pixels() == 0) return {};
  if (!target.on_device) pixels_.reserve(size.pixels());
  Rgba8* pixels = target.on_device ? target.pixels : pixels_.data();

  march_start_.record(stream);
  const int rows = rows_per_launch(size.width);
  for (int row = 0; row < size.height; row += rows) {
    kernel::FrameParams band = whole;
    band.top += row;
    band.height = std::min(rows, size.height - row);
    Rgba8* first = pixels + ImageSize{size.width, row}.pixels();
    launch_march(band, volume_.values(band.interpolate), reinterpret_cast<std::uint32_t*>(first),
                 stream.get());
  }
  march_end_.record(stream);
  march_end_.wait();
  const double total_ms = stopwatch.ms(), march_ms = march_end_.ms_since(march_start_);
  if (!target.on_device) pixels_.read({target.pixels, size.pixels()}, stream);
  return {std::max(total_ms - march_ms, 0.0), march_ms};
}

void Renderer::sample_plane(const SamplePlane& plane, std::uint64_t landed_slices, std::span<float> values) {
  if (values.size() != plane.size.pixels())
    throw std::logic_error("sample_plane: the buffer does not match the plane");
  if (values.empty()) return;
  samples_.reserve(values.size());
  launch_sample_plane(planner_.plan(plane, landed_slices), volume_.values(plane.interpolate), samples_.data(),
                      device_.stream().get());
  samples_.read(values, device_.stream());
}

}  // namespace pitchlight::cuda
