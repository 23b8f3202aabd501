#pragma once

#include "render/frame/renderer.hpp"

namespace pitchlight {

// The numbers of the nearest label voxels, on a plane that is given in the scan's own index space. They are
// not finite where there is none.
std::vector<double> label_numbers(Renderer& renderer, const Lease& lease, const SamplePlane& plane);

std::vector<LabelId> ids_of(const Lease& lease, const std::vector<double>& numbers);  // 0 for none.

}  // namespace pitchlight
