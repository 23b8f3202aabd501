#pragma once

#include "render/select/box_bits.hpp"
#include "render/select/rows.hpp"
#include "render/select/sums.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight {

// Answers questions about the physical values in a box. Voxels in GPU memory stay there, and others are read
// at once.
class BoxValues {
 public:
  BoxValues(const VolumeSource& source, Selection selection, const Region& box, const std::stop_token& stop);

  const Region& box() const { return box_; }

  BoxBits within(ValueRange range);
  std::vector<Sums> sums(std::span<const kernel::GroupRun> runs, std::size_t groups);
  // As sums(), where the groups are the labels in a GPU's memory.
  std::vector<Sums> sums(std::span<const kernel::GroupRun> runs, const DeviceGroups& groups);
  std::vector<float> crossings(std::span<const kernel::LatticeEdge> edges, double level) const;
  double interpolated(glm::dvec3 index) const;  // In the volume's index space.

 private:
  std::vector<Sums> sums_of(const std::vector<kernel::Tally>& tallies) const;

  const DeviceVoxels* device_;
  Selection selection_;
  Region box_;
  std::unique_ptr<BoxRows> rows_;  // Null where there is a device.
};

}  // namespace pitchlight
