#pragma once

#include <span>

#include "render/base/value_range.hpp"

// Measures of values that are in rising order.
namespace pitchlight {

using Sorted = std::span<const double>;

double quantile_of(Sorted values, double fraction);  // 0 where there are none.
ValueRange without_tails(Sorted values, double share_of_each);
Sorted part_in(Sorted values, ValueRange range);
double share_in(Sorted values, ValueRange range);

// The narrowest range that holds this share of the values.
ValueRange densest_part(Sorted values, double share);

// The two classes that Otsu's method parts values into. `lower` is empty where all are alike.
struct Classes {
  Sorted lower, upper;
  double between_means = 0;
  double separation = 0;  // The share of the variance that lies between them. It is 0.64 in normal noise.

  double boundary() const { return lower.back() + (upper.front() - lower.back()) / 2; }
};

// Values beyond `range` count as its ends.
Classes classes_of(Sorted values, ValueRange range);

}  // namespace pitchlight
