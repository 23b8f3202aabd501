#include "cuda/uploader.hpp"

#include <algorithm>

#include "cuda/ring.hpp"

namespace pitchlight::cuda {
namespace {

// Puts the GPU's event times on the monitor's clock.
class Epoch {
 public:
  explicit Epoch(const UploadMonitor& monitor) {
    const Stream stream;
    event_.record(stream);
    event_.wait();
    host_ms_ = monitor.now_ms();
  }

  double ms_of(const Event& event) const { return host_ms_ + event.ms_since(event_); }

 private:
  Event event_;
  double host_ms_ = 0;
};

struct Upload {
  const VolumeSource& source;
  Selection selection;
  VolumeTexture& volume;
  UploadMonitor& monitor;
  const UploadReport& plan;
  std::atomic<std::uint64_t>& landed_slices;
  Epoch epoch;
};

// One of a slab's two copies, with the events that say how far it is.
class WatchedCopy {
 public:
  WatchedCopy(const Upload& upload, const Lane& lane, CopyRecord SlabRecord::* which)
      : upload_(upload), lane_(lane), which_(which) {}

  void submit(std::size_t slab, const copy3d::Copy& copy) {
    slab_ = slab;
    record_ = lane_.record_of(copy);
    start_.record(lane_.stream());
    const cudaError_t code = copy.submit(lane_.stream().get());
    record_.result = {code, cudaGetErrorName(code)};
    publish(code == cudaSuccess ? StepState::queued : StepState::failed);
    check(code, "cudaMemcpy3DAsync");
    end_.record(lane_.stream());
  }

  // Waits for the copy that was last submitted, if that has not been done yet, and returns its slab.
  std::optional<std::size_t> confirm() {
    if (record_.state != StepState::queued) return std::nullopt;
    start_.wait();
    record_.time.start_ms = upload_.epoch.ms_of(start_);
    publish(StepState::in_flight);
    end_.wait();
    record_.time.end_ms = upload_.epoch.ms_of(end_);
    publish(StepState::done);
    return slab_;
  }

 private:
  void publish(StepState state) {
    record_.state = state;
    upload_.monitor.edit([&](UploadReport& report) { report.slabs[slab_].*which_ = record_; });
  }

  const Upload& upload_;
  const Lane& lane_;
  CopyRecord SlabRecord::* which_;
  std::size_t slab_ = 0;
  CopyRecord record_;
  Event start_, end_;
};

// Reads a slab in pieces that are still in the core's cache when they are summed.
std::uint64_t read_and_sum(const Upload& upload, const Region& region, std::span<std::byte> pinned) {
  constexpr std::uint64_t piece_bytes = 256 << 10;
  const auto [origin, size] = region;
  const std::uint64_t row_bytes = size.x * bytes_of(upload.plan.format.stored);
  const std::uint64_t rows = std::max<std::uint64_t>(piece_bytes / row_bytes, 1),
                      slices = std::max<std::uint64_t>(rows / size.y, 1);
  std::uint64_t checksum = 0;
  for (std::uint64_t z = 0; z < size.z; z += slices) {
    for (std::uint64_t y = 0; y < size.y; y += rows) {
      const Size3 piece{size.x, std::min(rows, size.y - y), std::min(slices, size.z - z)};
      const std::span<std::byte> bytes =
          pinned.subspan((z * size.y + y) * row_bytes, piece.y * piece.z * row_bytes);
      upload.source.read({{origin.x, origin.y + y, origin.z + z}, piece}, upload.selection, bytes);
      checksum += texel_checksum(upload.plan.format, bytes, size.x, z * size.y + y);
    }
  }
  return checksum;
}

void read_slab(const Upload& upload, int lane, std::size_t slab, std::span<std::byte> pinned) {
  UploadMonitor& monitor = upload.monitor;
  monitor.edit([&](UploadReport& report) {
    report.slabs[slab].lane = lane;
    report.slabs[slab].reading = StepState::in_flight;
    report.slabs[slab].read_time.start_ms = monitor.now_ms();
  });
  const Region& region = upload.plan.slabs[slab].region;
  std::uint64_t checksum = 0;
  if (monitor.tuning().verify) {
    checksum = read_and_sum(upload, region, pinned);
  } else {
    upload.source.read(region, upload.selection, pinned);
  }
  monitor.edit([&](UploadReport& report) {
    report.slabs[slab].reading = StepState::done;
    report.slabs[slab].read_time.end_ms = monitor.now_ms();
    report.slabs[slab].host_checksum = checksum;
  });
}

void run_lane(const Upload& upload, Lane& lane, int number) {
  UploadMonitor& monitor = upload.monitor;
  WatchedCopy bus(upload, lane, &SlabRecord::bus), array(upload, lane, &SlabRecord::array);
  const auto land = [&] {
    if (const auto slab = array.confirm()) monitor.land(*slab, upload.landed_slices);
  };
  while (const auto slab = monitor.next_slab()) {
    const Region& region = upload.plan.slabs[*slab].region;
    monitor.await_turn();
    read_slab(upload, number, *slab, lane.pinned(region.size));
    land();

    monitor.await_turn();
    bus.submit(*slab, lane.bus_copy(region.size));
    if (monitor.pace() != Pace::full) bus.confirm();

    monitor.await_turn();
    lane.convert(region.size);
    array.submit(*slab, lane.array_copy(region, upload.volume.array()));
    // The pinned slab is free once the bus is done with it. At full pace the array copy runs during the next
    // read.
    bus.confirm();
    if (monitor.pace() != Pace::full) land();
  }
  land();
}

std::shared_ptr<Ring> obtain_ring(Device& device, const UploadReport& plan) {
  const Size3 slab = plan.slabs.front().region.size;
  if (std::shared_ptr<Ring> kept = device.exchange_ring(nullptr);
      kept && kept->reuse_for(plan.format, slab, plan.lanes))
    return kept;
  return std::make_shared<Ring>(plan.format, slab, plan.lanes);
}

}  // namespace

void upload_slabs(Device& device, const VolumeSource& source, Selection selection, VolumeTexture& volume,
                  UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices) {
  device.bind();
  const UploadReport plan = monitor.begin(source, selection);
  const std::shared_ptr<Ring> owned = obtain_ring(device, plan);
  Ring& ring = *owned;
  monitor.edit([&](UploadReport& report) {
    report.executed = true;
    volume.describe(report);
    report.allocations.insert(report.allocations.end(), ring.allocations().begin(), ring.allocations().end());
  });
  const Upload upload{source, selection, volume, monitor, plan, landed_slices, Epoch(monitor)};
  monitor.run_lanes([&](int number) {
    device.bind();
    Lane lane(device, ring, number);
    monitor.edit([&](UploadReport& report) {
      const auto place = std::ranges::upper_bound(report.allocations, number, {}, &AllocationRecord::lane);
      report.allocations.insert(place, lane.allocation());
    });
    run_lane(upload, lane, number);
  });
  if (monitor.tuning().keep_slabs) device.exchange_ring(owned);
  monitor.edit([](UploadReport& report) { report.state = StepState::done; });
}

}  // namespace pitchlight::cuda
