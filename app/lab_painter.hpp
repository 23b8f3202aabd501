#pragma once

#include "app/machine.hpp"
#include "cuda/lab/lab.hpp"

namespace pitchlight {

// The lab's GPU: the one that the machine draws with, or none.
lab::Gpu lab_gpu(const Machine& machine);

// Draws volumes of the lab in one scene, the one that suits what was meant, so that they differ by damage
// alone.
class LabPainter {
 public:
  LabPainter(Machine machine, const lab::Subject& subject, const lab::Voxels& meant);

  // `yaw` and `pitch`, in radians, turn the first view.
  Image paint(const lab::Voxels& voxels, ImageSize size, double yaw = 0, double pitch = 0) const;

 private:
  Machine machine_;
  const lab::Subject& subject_;
  Scene scene_;
};

}  // namespace pitchlight
