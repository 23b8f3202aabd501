#pragma once

#include "render/scene/annotations.hpp"
#include "render/scene/transfer_function.hpp"
#include "render/survey/statistics.hpp"

namespace pitchlight {

// Where nearly all the values lie. Never of zero width.
ValueRange usual_range(const ValueSample& values);

// All of `data`, unless a few wild voxels would squeeze the rest into a corner of a plot or a slider.
ValueRange tame_range(const ValueSample& values, ValueRange data);

// The same, but ending at values that the sample holds, so that it is as if the wild voxels were not there.
ValueRange bulk_range(const ValueSample& values, ValueRange data);

// From the first colour or opacity point to the last.
ValueRange span_of(const TransferFunction& transfer);

// The values over which opacity changes: what "window and level" sets. Level points at either end are left
// out. The whole span where opacity never changes.
ValueRange window_of(const TransferFunction& transfer);

// Moves every colour and opacity point by the linear map that takes `from` to `to`.
TransferFunction stretched(TransferFunction transfer, ValueRange from, ValueRange to);

// The part of `data` to which the transfer function gives any opacity, and so the part worth colouring.
ValueRange visible_range(const TransferFunction& transfer, ValueRange data);

double peak_opacity(const TransferFunction& transfer, ValueRange range);

}  // namespace pitchlight
