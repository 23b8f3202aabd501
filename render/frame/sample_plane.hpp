#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <stop_token>

#include "render/base/image.hpp"

namespace pitchlight {

// How a slice of a streamed field is read.
struct SliceReading {
  bool at_once = false;  // From the coarsest level, which is in memory.
  std::stop_token stop;
  bool strict = false;  // What cannot be read is an error, and is not marked.
};

// A flat grid of sample points in a volume's index space: point (i, j) is origin + i * across + j * down.
struct SamplePlane {
  glm::dvec3 origin{0.0}, across{0.0}, down{0.0};
  ImageSize size;
  bool interpolate = false;
  SliceReading reading;

  glm::dvec3 at(int i, int j) const {
    return origin + across * static_cast<double>(i) + down * static_cast<double>(j);
  }

  // The same points, for another grid.
  SamplePlane moved(const glm::dmat4& by) const {
    const glm::dmat3 linear(by);
    return {by * glm::dvec4(origin, 1), linear * across, linear * down, size, interpolate, reading};
  }
};

}  // namespace pitchlight
