#include "render/bricks/voxel_peeker.hpp"

#include <algorithm>
#include <utility>

#include "render/base/errors.hpp"
#include "render/volume/memory_source.hpp"

namespace pitchlight {

std::shared_ptr<const VolumeSource> VoxelPeeker::peek(const std::shared_ptr<const VolumeSource>& source,
                                                      Selection selection, Index3 voxel) {
  static constexpr std::size_t remembered = 8;
  const auto collect = [this](std::chrono::milliseconds patience) {
    if (!reading_.valid() || reading_.wait_for(patience) != std::future_status::ready) return;
    found_.push_front(reading_.get());
    found_.resize(std::min(found_.size(), remembered));
  };
  const auto known = [&] { return std::ranges::find(found_, voxel, &Found::voxel); };
  collect({});
  if (known() == found_.end() && !reading_.valid()) {
    reading_ =
        std::async(std::launch::async, [source, selection, voxel, stop = stop_.get_token()]() -> Found {
          VolumeInfo info = source->info();
          info.size = {1, 1, 1};
          info.channels = info.frames = 1;
          std::vector<std::byte> stored(info.stored_bytes());
          try {
            source->read({voxel, info.size}, selection, stored, stop);
          } catch (const Error&) {
            return {voxel};
          }
          return {voxel,
                  std::make_shared<MemorySource>(std::move(info), std::move(stored), source->byte_order())};
        });
    collect(std::chrono::milliseconds(2));  // Most come at once, and should not flicker.
  }
  return known() != found_.end() ? known()->alone : nullptr;
}

bool VoxelPeeker::busy() const {
  return reading_.valid() && reading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

void VoxelPeeker::clear() {
  std::exchange(stop_, {}).request_stop();
  reading_ = {};
  found_.clear();
}

}  // namespace pitchlight
