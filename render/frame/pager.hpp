#pragma once

#include "render/bricks/brick_field.hpp"
#include "render/frame/layer_planner.hpp"

namespace pitchlight {

// What a device must do before a frame. Pointers are to its memory.
struct PagingWork {
  const kernel::PageChange* changes = nullptr;
  std::size_t change_count = 0;
  const kernel::SlotJob* jobs = nullptr;
  std::size_t job_count = 0;
  kernel::Cell* cells = nullptr;
};

// One renderer's page table and cells for one streamed field, and what its rays report.
class Pager {
 public:
  struct Options {
    bool own_cells = true;     // Otherwise rays skip by the field's survey.
    bool skips_bricks = true;  // False where the values of a clear brick are still wanted.
    double world_length = 1;   // In the field's own unit.

    bool operator==(const Options&) const = default;
  };

  // Brings the table up to date with the field, and with the layer's look.
  kernel::PageView prepare(const Device& device, const BrickField& field, const LayerPlan& layer,
                           const Options& options, PagingWork& work);

  void read_feedback();  // After the frame.
  Feedback feedback() const;

 private:
  void start(const Device& device, const BrickField& field, const Options& options);
  void list_work(const BrickField& field, const LayerPlan& layer);
  std::size_t first_miss() const { return cleared_.size(); }

  std::uint64_t field_ = 0;
  Options options_;
  kernel::CellRules rules_{};
  std::optional<std::uint64_t> cursor_;
  std::size_t slots_ = 0;

  // Each on the host, where it must outlast its copy, and on the device.
  std::vector<kernel::LevelView> levels_;
  std::vector<kernel::PageChange> changes_;
  std::vector<kernel::SlotJob> jobs_;
  std::vector<std::uint32_t> cleared_, feedback_;  // The count of misses, the used slots, and the misses.
  std::vector<kernel::Miss> misses_;
  DeviceArray<kernel::LevelView> device_levels_;
  DeviceArray<kernel::PageChange> device_changes_;
  DeviceArray<kernel::SlotJob> device_jobs_;
  DeviceArray<std::uint32_t> words_, device_feedback_;
  DeviceArray<kernel::Cell> cells_;
};

}  // namespace pitchlight
