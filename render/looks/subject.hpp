#pragma once

#include <optional>
#include <vector>

#include "render/looks/levels.hpp"

namespace pitchlight {

// What one channel of a volume shows, and at which values.
struct Subject {
  DataKind kind = DataKind::unknown;  // The file's word, or else a guess.
  Levels levels;
  std::optional<Levels> below;  // The other sign, where the data has two. These levels fall.
  std::optional<Levels> dense;  // Bone or metal inside the rest.
  bool level = false;           // Most of it has one value, as in a mask.
};

Subject find_subject(const VolumeInfo& volume, const ValueSample& values);

}  // namespace pitchlight
