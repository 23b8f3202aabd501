#include "render/cpu/cpu_backend.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>

#include "render/cpu/host_grid.hpp"
#include "render/cpu/host_stack.hpp"
#include "render/quantities.hpp"
#include "render/resident.hpp"
#include "render/stopwatch.hpp"
#include "render/upload_monitor.hpp"

namespace pitchlight::cpu {
namespace {

// Beyond this a float coordinate no longer resolves a fraction of a voxel.
constexpr std::uint64_t longest_side = 65536;

std::unique_ptr<std::byte[]> allocate_texels(const VolumeInfo& info, VoxelType texel) {
  if (info.size.voxels() == 0 || std::max({info.size.x, info.size.y, info.size.z}) > longest_side) {
    throw InputError(fmt::format("{} is {} voxels, but each side must be from 1 to {}.", info.name,
                                 to_string(info.size), grouped(longest_side)));
  }
  const std::uint64_t bytes = info.size.voxels() * bytes_of(texel);
  // The system may promise more than it has, and then kill the program as the volume fills it.
  const std::uint64_t installed = checked_product(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
  std::unique_ptr<std::byte[]> texels(
      bytes < installed / 10 * 8 ? new (std::nothrow) std::byte[bytes + texel_padding_bytes] : nullptr);
  if (!texels) {
    throw OutOfMemory(
        fmt::format("{} ({} voxels) needs {} of memory, which this machine cannot spare from its {}.",
                    info.name, to_string(info.size), binary_size(bytes), binary_size(installed)));
  }
  std::fill_n(texels.get() + bytes, texel_padding_bytes, std::byte{0});
  return texels;
}

class CpuBackend final : public Resident {
 public:
  CpuBackend(std::shared_ptr<const VolumeSource> source, Selection selection, Rays rays)
      : Resident(std::move(source), selection),
        rays_(rays),
        format_(*source_),
        size_(source_->info().size),
        texels_(allocate_texels(source_->info(), format_.texel)),
        planner_(*source_) {}

  void upload(UploadMonitor& monitor) override {
    const UploadReport plan = monitor.begin(*source_, selection_);
    {
      const std::scoped_lock lock(mutex_);
      plan_ = plan;
      grid_.reset();
    }
    monitor.run_lanes([&](int lane) {
      std::vector<std::byte> stored;
      while (const auto slab = monitor.next_slab()) {
        monitor.await_turn();
        const double start_ms = monitor.now_ms();
        load_slab(plan.slabs[*slab].region, stored);
        monitor.edit([&](UploadReport& report) {
          SlabRecord& record = report.slabs[*slab];
          record.lane = lane;
          record.reading = StepState::done;
          record.read_time = {start_ms, monitor.now_ms()};
        });
        monitor.land(*slab, landed_slices_);
      }
    });
    survey();
    monitor.edit([](UploadReport& report) { report.state = StepState::done; });
  }

  kernel::FrameParams prepare(const Scene& scene, const FrameRequest& request) override {
    FramePlan plan = planner_.plan(scene, request, landed_slices_, contents_);
    if (contents_) {
      if (plan.table_changed || plan.rules_changed) grid_->classify(plan.rules, plan.params.transfer);
      plan.params.grid = grid_->view();
    }
    return plan.params;
  }

  void sample_plane(const SamplePlane& plane, std::span<float> values) override {
    if (values.size() != plane.size.pixels())
      throw std::logic_error("sample_plane: the buffer does not match the plane");
    const kernel::PlaneParams params = planner_.plan(plane, landed_slices_);
    visit_texel(format_.texel, [&]<class Texel>(Texel) {
      const HostTexture<Texel> texture(texels(), plane.interpolate);
      tbb::parallel_for(0, params.height, [&](int row) {
        float* out = values.data() + static_cast<std::ptrdiff_t>(row) * params.width;
        for (int column = 0; column < params.width; ++column)
          out[column] = kernel::sample_plane_point(params, texture, column, row);
      });
    });
  }

  VoxelTrail follow_voxel(Index3 voxel) override {
    const std::scoped_lock lock(mutex_);
    VoxelTrail trail = locate_voxel(plan_, *source_, selection_, voxel);
    if (voxel.z < landed_slices_) {
      double texel = 0;
      decode_voxels({texel_at(voxel), bytes_of(format_.texel)}, format_.texel, std::endian::native,
                    {&texel, 1});
      trail.texel = texel;
      trail.texture_value = texel / format_.full_scale;
      trail.physical = texel * format_.slope + format_.intercept;
    }
    return trail;
  }

 private:
  static AnyTexture texture_of(const Resident& resident, bool interpolate) {
    const auto& host = static_cast<const CpuBackend&>(resident);
    return {host.texels(), host.format_.texel, interpolate};
  }

  FrameTimes draw(StackPlan& plan, PixelTarget target) override {
    if (target.on_device) throw std::logic_error("the CPU back end cannot draw into device memory");
    const Stopwatch stopwatch;
    kernel::StackParams& stack = plan.params;
    StackJob job{stack, {}, target.pixels};
    for (int i = 0; i < stack.count; ++i)
      job.textures.channels[i] = texture_of(*plan.channels[i], stack.frame.interpolate);
    if (plan.labels != nullptr) job.textures.labels = texture_of(*plan.labels, false);
    stack.labels.listed = plan.listed.data();
    if (plan.uses_fields() && !fields_) fields_.emplace();
    if (plan.matter_stale) fields_->build_matter(job);
    const double prepare_ms = stopwatch.ms();

    if (plan.beam_stale) fields_->build_beam(stack.key);
    const std::optional<HostLight> light =
        plan.uses_fields() ? std::optional(fields_->light(stack)) : std::nullopt;
    if (plan.painter == Painter::paths) {
      trace_paths(job, plan.run);
    } else if (plan.painter == Painter::layers) {
      draw_layers(job, light);
    } else {
      const AnyTexture& only = job.textures.channels[0];
      march_tile({stack.frame, only.texels, only.texel, target.pixels, light}, rays_);
    }
    return {prepare_ms, stopwatch.ms() - prepare_ms};
  }

  HostTexels texels() const { return {texels_.get(), to_int3(size_)}; }

  std::byte* texel_at(Index3 voxel) const {
    return texels_.get() + ((voxel.z * size_.y + voxel.y) * size_.x + voxel.x) * bytes_of(format_.texel);
  }

  // Every slab is contiguous in the volume.
  void load_slab(const Region& region, std::vector<std::byte>& stored) {
    const std::span target(texel_at(region.origin), region.size.voxels() * bytes_of(format_.texel));
    if (!format_.needs_conversion()) return source_->read(region, selection_, target);
    stored.resize(region.size.voxels() * bytes_of(format_.stored));
    source_->read(region, selection_, stored);
    convert_to_texels(format_, stored, target);
  }

  void survey() {
    HostGrid grid(texels(), format_.texel);
    const TexelRange range = grid.range();
    auto contents = contents_of(*source_, range,
                                count_histogram(texels(), format_.texel, choose_binning(format_, range)));
    const std::scoped_lock lock(mutex_);
    grid_ = std::move(grid);
    contents_ = std::move(contents);
  }

  Rays rays_;
  TexelFormat format_;
  Size3 size_;
  std::unique_ptr<std::byte[]> texels_;

  // Under the mutex.
  UploadReport plan_;
  FramePlanner planner_;
  std::optional<HostGrid> grid_;
  std::optional<HostLightFields> fields_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::shared_ptr<const VolumeSource> source, Selection selection,
                                      Rays rays) {
  return std::make_unique<CpuBackend>(std::move(source), selection, rays);
}

}  // namespace pitchlight::cpu
