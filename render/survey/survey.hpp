#pragma once

#include <glm/vec3.hpp>

#include <vector>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// Physical values at one place. They are NaN where there is no data.
struct SurveyPoint {
  double value = 0;
  double next = 0;           // Of the voxel beside it along x. The two differ by the noise, or at an edge.
  double low = 0, high = 0;  // Over the stretch of its row that the point stands for.
  glm::vec3 index{0.0F};     // In the finest level.
  bool outermost = false;    // It lies by a face of the box.
};

// What a volume holds and where, from a bounded amount of reading.
struct Survey {
  std::vector<SurveyPoint> points;  // Evenly spread. Those of one row follow each other.
  glm::dvec3 gap{1.0};              // In voxels: something this long can lie between the points.

  // Where the points met next to nothing but background: what a wider search found to stand out from it.
  std::vector<SurveyPoint> rare;
  glm::dvec3 rare_gap{1.0};

  std::vector<double> fills;  // Values that stand for no data, though the file does not say so.
  bool fine_grained = false;  // Its structure is so fine that coarse levels average it away.
  std::size_t steps = 1;      // The points are those of this many time steps, one step after another.
};

// It depends on the source alone, and takes about as long for a terabyte as for a gigabyte.
Survey survey_of(const VolumeSource& source, Selection selection);

// How alike neighbouring voxels are, where both lie in `range`: about 0 in noise, and 1 in smooth data.
double coherence(std::span<const SurveyPoint> points, ValueRange range);

}  // namespace pitchlight
