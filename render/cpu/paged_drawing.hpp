#pragma once

#include "render/cpu/host_light.hpp"

// The CPU renderer's work on streamed fields, on all cores.
namespace pitchlight::cpu {

void update_pages(const kernel::PageView& pages, const PagingWork& work, const kernel::CellRules& rules,
                  const kernel::TransferView& transfer);
void fill_paged_density(const StackPlan& plan, const Tile& rows, LightFields& fields);
void fill_paged_sky(const StackPlan& plan, const Tile& rows, LightFields& fields);
void draw_paged(const StackPlan& plan, const kernel::LightTextures<FieldTexture>& light,
                const kernel::FilmView& film);

}  // namespace pitchlight::cpu
