#include <fmt/core.h>

#include "app/gui/inspector/sections.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight::gui {

void device_source(const DeviceVoxels& source, const UploadReport& report, const SlabRecord& slab) {
  const kernel::StridedVoxels& voxels = source.layout.voxels;
  field("address", fmt::format("{}, on GPU {}", static_cast<const void*>(voxels.first), source.ordinal));
  field("size", fmt::format("{}, of {} bytes each", to_string(report.size), voxels.bytes));
  field("strides", fmt::format("x {}, y {}, z {} bytes", voxels.x, voxels.y, voxels.z),
        "From one voxel to the next. The stride along y is the pitch.");
  wrapped(report.allocations.size() > 1
              ? "A kernel first gathers each slab into pitched memory, and makes texels of its voxels."
              : "Its rows are texels already, so one copy takes it straight into the array.",
          colour::muted, Font::small);
  if (slab.array.state != StepState::planned) copy_card(slab.array, "By the host's clock, with any kernels.");
}

}  // namespace pitchlight::gui
