#pragma once

#include "render/resident.hpp"

namespace pitchlight {

struct Residents {
  Resident* selected = nullptr;
  std::vector<Resident*> others;
  Resident* labels = nullptr;
};

// Chooses what draws a scene, and prepares each volume that it shows. Until the selected channel is complete
// it is drawn alone, under a headlight; a companion that is not complete is left out.
StackPlan plan_stack(const Residents& residents, const Scene& scene, const FrameRequest& request);

}  // namespace pitchlight
