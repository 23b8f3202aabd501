#pragma once

#include "render/base/value_range.hpp"
#include "render/scene/layer.hpp"

// A layer's minimum, maximum and gamma. Where a transfer function shows both signs and is clear round 0, as
// a statistical map's is, they are those of the positive values, and the negative ones mirror them.
namespace pitchlight {

ValueRange min_and_max(const TransferFunction& transfer);
TransferFunction with_min_and_max(TransferFunction transfer, ValueRange range);

TransferFunction shown_transfer(const Layer& layer);  // With its gamma worked in.

}  // namespace pitchlight
