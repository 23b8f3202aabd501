#include "cuda/uploader.hpp"

#include "cuda/lane.hpp"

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

  void confirm() {
    if (record_.state == StepState::done) return;
    start_.wait();
    record_.time.start_ms = upload_.epoch.ms_of(start_);
    publish(StepState::in_flight);
    end_.wait();
    record_.time.end_ms = upload_.epoch.ms_of(end_);
    publish(StepState::done);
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

void read_slab(const Upload& upload, int lane, std::size_t slab, std::span<std::byte> pinned) {
  UploadMonitor& monitor = upload.monitor;
  monitor.edit([&](UploadReport& report) {
    report.slabs[slab].lane = lane;
    report.slabs[slab].reading = StepState::in_flight;
    report.slabs[slab].read_time.start_ms = monitor.now_ms();
  });
  upload.source.read(upload.plan.slabs[slab].region, upload.selection, pinned);
  monitor.edit([&](UploadReport& report) {
    report.slabs[slab].reading = StepState::done;
    report.slabs[slab].read_time.end_ms = monitor.now_ms();
  });
}

void run_lane(Device& device, const Upload& upload, int number, const UploadMonitor::NextSlab& next_slab) {
  UploadMonitor& monitor = upload.monitor;
  device.bind();
  Lane lane(device, upload.plan.format, upload.plan.slabs.front().region.size);
  monitor.edit([&](UploadReport& report) {
    for (const AllocationRecord& allocation : lane.allocations())
      report.allocations.emplace_back(allocation).lane = number;
  });
  WatchedCopy bus(upload, lane, &SlabRecord::bus), array(upload, lane, &SlabRecord::array);

  while (const auto slab = next_slab()) {
    const Region& region = upload.plan.slabs[*slab].region;
    const std::span<std::byte> pinned = lane.pinned(region.size);
    monitor.await_turn();
    read_slab(upload, number, *slab, pinned);

    monitor.await_turn();
    bus.submit(*slab, lane.bus_copy(region.size));
    // At full pace both copies are queued at once, and the host sums the slab while they run.
    if (monitor.pace() != Pace::full) bus.confirm();
    monitor.await_turn();
    lane.convert(region.size);
    array.submit(*slab, lane.array_copy(region, upload.volume.array()));
    if (monitor.tuning().verify) {
      const std::uint64_t checksum = texel_checksum(upload.plan.format, pinned, region.size.x);
      monitor.edit([&](UploadReport& report) { report.slabs[*slab].host_checksum = checksum; });
    }
    bus.confirm();
    array.confirm();
  }
}

}  // namespace

void upload_slabs(Device& device, const VolumeSource& source, Selection selection, VolumeTexture& volume,
                  UploadMonitor& monitor, const std::function<void(std::uint64_t)>& on_landed) {
  device.bind();
  const UploadReport plan = monitor.begin(source, selection);
  monitor.edit([&](UploadReport& report) {
    report.executed = true;
    volume.describe(report);
  });
  const Upload upload{source, selection, volume, monitor, plan, Epoch(monitor)};
  monitor.run_lanes(
      [&](int lane, const UploadMonitor::NextSlab& next_slab) { run_lane(device, upload, lane, next_slab); },
      on_landed);
  monitor.edit([](UploadReport& report) { report.state = StepState::done; });
}

}  // namespace pitchlight::cuda
