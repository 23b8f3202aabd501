#pragma once

#include "cuda/lab/experiment.hpp"

namespace pitchlight::lab {

// The defaults are what the model assumes where there is no GPU to ask.
struct Gpu {
  std::string name;     // With its CUDA version. Empty where there is none,
  std::string absence;  // and then this says why.
  int device = 0;
  Bytes pitch_alignment{512};
  copy3d::ArrayLimits limits;

  bool present() const { return !name.empty(); }
};

Gpu find_gpu();

// In this process, come what may. A refusal of one of the experiment's own calls is an outcome; any other
// failure throws OutOfMemory or DeviceError.
Outcome run_on_gpu(const Experiment& experiment, const Voxels& volume, int device);

}  // namespace pitchlight::lab
