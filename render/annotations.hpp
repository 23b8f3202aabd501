#pragma once

namespace pitchlight {

// The part of a scene that is drawn over the volume or beside it. Back ends ignore it.
struct Annotations {
  bool bounding_box = false;

  bool operator==(const Annotations&) const = default;
};

}  // namespace pitchlight
