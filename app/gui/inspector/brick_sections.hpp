#pragma once

#include "render/bricks/brick_field.hpp"

// The inspector's sections for a streamed field.
namespace pitchlight::gui {

void brick_summary(const BrickField& field, const BrickReport& report, bool on_gpu);
void pool_map(const BrickField& field, const BrickReport& report);
void page_table(const BrickField& field, const BrickReport& report);
void batch_list(const BrickField& field, const BrickReport& report, std::optional<BatchRecord>& chosen);
void brick_trail(const BrickField& field, const BrickTrail& trail);

}  // namespace pitchlight::gui
