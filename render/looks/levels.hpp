#pragma once

#include <optional>

#include "render/looks/evidence.hpp"

// Where a subject that is brighter than its background begins and ends.
namespace pitchlight {

// The values at which the subject starts to show, has clearly left the background, and peaks.
// They fall where the subject is darker than its background.
struct Levels {
  double onset = 0, edge = 0.5, peak = 1;
  bool logarithmic = false;  // It spans decades, and all three have one sign.

  double between(double fraction) const;  // From 0 at the edge to 1 at the peak.
  bool rises() const { return peak > onset; }
  Levels negated() const { return {-onset, -edge, -peak, logarithmic}; }
};

// Each of these is empty where the data is not of its sort.

// A few spots in noise or on an even background.
std::optional<Levels> sparse_levels(const Evidence& evidence);
// Values that fall away from their peak over decades.
std::optional<Levels> logarithmic_levels(const Evidence& evidence);
// All of the data, where it is surrounded by no data and has no background of its own.
std::optional<Levels> masked_levels(const Evidence& evidence);

// Parts the subject from the background. A speck that is far brighter than both has no say.
Levels parted_levels(const Evidence& evidence);

// Raised above the noise. A ray crosses so much background that even the tail of that would add up to a fog.
Levels clear_of_noise(Levels levels, const Evidence& evidence);

// Lowered to take in a fainter part of the subject, such as the leaves on a tree. Empty where there is none.
std::optional<Levels> faint_levels(const Levels& main, const Evidence& evidence);

// Lowered until the subject shows in the faintest of the time steps too.
Levels fitted_to_steps(Levels levels, const Evidence& evidence);

}  // namespace pitchlight
