#pragma once

#include <atomic>
#include <cmath>

#include "tests/support/each_device.hpp"
#include "tests/support/fields.hpp"

namespace pitchlight::testing {

inline constexpr Size3 shell_size{191, 173, 139};  // 4x3x3 bricks.

// A rippled shell around faint fog, with lone bright voxels.
inline double shell_at(glm::dvec3 at) {
  const double radius =
      glm::length(at - glm::dvec3(95, 85, 70)) + 2 * std::sin(0.9 * at.x) * std::sin(0.8 * at.z);
  const bool bright = static_cast<int>(at.x * 7 + at.y * 131 + at.z * 1009) % 9973 == 0;
  return bright ? 250
                : std::round(
                      std::max(200 * (1 - std::abs(radius - 62) / 4), radius < 50 ? 50 - 0.2 * radius : 0));
}

inline std::shared_ptr<const VolumeSource> shell(VoxelType type = VoxelType::uint16,
                                                 std::endian order = std::endian::native) {
  return field_volume({.name = "shell", .size = shell_size, .type = type}, shell_at, order);
}

inline Scene shell_scene() {
  return {.camera = {.eye = {150, -190, 130}, .target = {95, 85, 70}, .fov_degrees = 30},
          .layers = {{.transfer = {.colours = {{30, {0.8, 0.3, 0.2}}, {200, {1, 1, 0.9}}},
                                   .opacities = {{30, 0}, {50, 0.01}, {250, 0.4}},
                                   .lighting = {.shade = true, .ambient = 0.3, .diffuse = 0.7}},
                      .iso_value = 120}}};
}

// A source whose voxels come from a function of the region, which may count, wait or throw.
class Scripted final : public VolumeSource {
 public:
  using Read = std::function<void(const Region&, Selection, std::span<std::byte>, const std::stop_token&)>;

  Scripted(VolumeInfo info, Read read, std::vector<Level> levels = {})
      : info_(std::move(info)), read_(std::move(read)), levels_(std::move(levels)) {}

  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return {64, 64, 64}; }
  std::vector<Level> levels() const override { return levels_; }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override {
    read_(region, selection, out, stop);
  }

  VolumeInfo info_;
  Read read_;
  std::vector<Level> levels_;
};

class Streamed : public EachDevice {
 protected:
  // Within the least budget that gives each field so many slots.
  Lease stream(const Scene& scene, const Sources& sources, std::uint64_t slots, bool window = false) const {
    VoxelRequest request = request_for(scene, sources, {.window = window});
    request.streamed = true;
    MemoryLimits limits = device->memory_limits(0);
    for (limits.bytes = 1 << 20;; limits.bytes += limits.bytes / 64) {
      try {
        if (plan_memory(request, limits).pools.front().slots >= slots) break;
      } catch (const OutOfMemory&) {
        continue;
      }
    }
    return std::make_shared<VoxelCache>(device, limits.bytes)->load(request);
  }

  Image finished(const Scene& scene, const Lease& lease, ImageSize size) {
    renderer->finish(scene, lease, {size}, film);
    return film.image();
  }

  // As the window comes to show it.
  Image watched(const Scene& scene, const Lease& lease, FrameRequest request) {
    request.fetching = Fetching::watching;
    do {
      lease.await_bricks(10000);
      renderer->render(scene, lease, request, film);
    } while (!renderer->detail().complete() && !renderer->detail().crowded);
    return film.image();
  }

  static BrickCounts counts_of(const Lease& lease) {
    return lease.brick_fields().front()->loader().report().counts;
  }

  std::unique_ptr<Renderer> renderer = device->make_renderer();
  Film film{device};
};

}  // namespace pitchlight::testing
