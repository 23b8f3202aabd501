#pragma once

#include "copy3d/finding.hpp"
#include "cuda/lab/experiment.hpp"

namespace pitchlight::lab {

// The experiment on the CPU model of the copy rules and of the texture unit.
Outcome predict(const Experiment& experiment, const Voxels& volume, const copy3d::ArrayLimits& limits = {});

// What the rules have to say about its arrays, its 3D copies and its texture.
std::vector<copy3d::Finding> findings_of(const Experiment& experiment,
                                         const copy3d::ArrayLimits& limits = {});

}  // namespace pitchlight::lab
