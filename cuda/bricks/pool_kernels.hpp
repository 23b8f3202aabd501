#pragma once

#include "cuda/draw/grid_kernels.hpp"
#include "render/kernel/bricks/brick.hpp"
#include "render/kernel/bricks/page_table.hpp"

// Kernels that fill a pool and a page table. Pointers are to device memory.
namespace pitchlight::cuda {

struct BatchSlots {
  kernel::SlotStack stack;
  int count;
  std::uint32_t slots[kernel::longest_batch];
};

struct BrickResult {
  unsigned long long checksum;
  OrderedRange range;
};

// Makes texels of the staged bricks, each of which is one slice of `stored`, and writes them to their slots.
// It also readies their results.
void launch_store_bricks(const SlabConversion& conversion, const BatchSlots& batch, cudaSurfaceObject_t pool,
                         BrickResult* results, cudaStream_t stream);

// Reads them back through the texture, for their cells' ranges and their results.
void launch_measure_bricks(const TexelTexture& pool, const BatchSlots& batch, void* ranges,
                           BrickResult* results, cudaStream_t stream);

void launch_change_pages(std::uint32_t* words, const kernel::PageChange* changes, std::size_t count,
                         cudaStream_t stream);

void launch_classify_bricks(const kernel::SlotJob* jobs, std::size_t count, kernel::RangesView ranges,
                            const kernel::CellRules& rules, const kernel::TransferView& transfer,
                            kernel::Cell* cells, cudaStream_t stream);

}  // namespace pitchlight::cuda
