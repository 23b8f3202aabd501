#include "render/levels/built_level.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <glm/common.hpp>

#include <algorithm>
#include <numeric>

#include "render/base/errors.hpp"
#include "render/levels/wide_chunks.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t piece_bytes = 512 << 10;  // It stays in a core's cache.
constexpr std::uint64_t block_bytes = 4 << 20, block_side = 64;
constexpr std::uint64_t chunk_voxels = 64 * 64 * 64;

// A level that is built on the way to a coarser one is kept if it takes at most one part in this many of the
// store. A larger one would push out the coarser ones, which cost far more to build again.
constexpr std::uint64_t parts_for_level = 4, parts_for_other_poolings = 64;

std::uint64_t product(Counts3 counts) {
  return as_size(counts).voxels();
}

// Whole grains and whole blocks of `factor`. It grows as the file runs, so that reads are long.
Size3 piece_for(Size3 grain, Size3 factor, Size3 whole, std::uint64_t most_voxels) {
  Counts3 piece(std::lcm(grain.x, factor.x), std::lcm(grain.y, factor.y), std::lcm(grain.z, factor.z));
  const Counts3 all = counts_of(cells_across(whole, factor)) * counts_of(factor);
  for (int axis = 0; axis < 3; ++axis) {
    if (counts_of(grain)[axis] >= counts_of(whole)[axis]) piece[axis] = all[axis];
  }
  for (int axis = 0; axis < 3; ++axis) {
    while (piece[axis] < std::min(all[axis], block_side) && 2 * product(piece) <= most_voxels)
      piece[axis] *= 2;
  }
  return as_size(glm::min(piece, all));
}

// Doubles the shortest sides, so that a brick meets few blocks.
Size3 block_for(Counts3 block, Counts3 whole, std::uint64_t most_voxels) {
  while (2 * product(block) <= most_voxels) {
    std::optional<int> shortest;
    for (int axis = 0; axis < 3; ++axis) {
      if (block[axis] < std::min(whole[axis], block_side) && (!shortest || block[axis] < block[*shortest]))
        shortest = axis;
    }
    if (!shortest) break;
    block[*shortest] = std::min(2 * block[*shortest], whole[*shortest]);
  }
  return as_size(block);
}

// Cuts the longest sides, so that no chunk lies in two blocks.
Size3 chunk_for(Counts3 block, Counts3 whole) {
  Counts3 chunk = block;
  while (product(chunk) > chunk_voxels) {
    const int axis = chunk.z >= std::max(chunk.x, chunk.y) ? 2 : chunk.y >= chunk.x ? 1 : 0;
    std::uint64_t parts = 2;
    while (block[axis] < whole[axis] && chunk[axis] % parts != 0) ++parts;
    chunk[axis] = divide_up(chunk[axis], parts);
  }
  return as_size(chunk);
}

std::vector<Pooling> poolings_with(Pooling first) {
  std::vector poolings{first};
  for (const Pooling other : {Pooling::mean, Pooling::greatest, Pooling::least}) {
    if (other != first && first != Pooling::labels) poolings.push_back(other);
  }
  return poolings;
}

std::string describe_values(const VolumeInfo& info) {
  const ValueRange padding = info.padding.value_or(ValueRange{1, 0});
  return fmt::format("{} {} order {} slope {} intercept {} padding {} {}", to_string(info.size),
                     name_of(info.type), static_cast<int>(std::endian::native), info.slope, info.intercept,
                     padding.low, padding.high);
}

// When one of its caller's tasks is cancelled, a parallel loop in the reader would end early with no error,
// and what it left unread would be kept as data.
void read_apart(const VolumeSource& source, Selection selection, VoxelBox& box, const std::stop_token& stop) {
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::task_group(own).run_and_wait([&] { read_native(source, box.region, selection, box.voxels, stop); });
  });
}

}  // namespace

BuiltLevel::BuiltLevel(std::shared_ptr<const VolumeSource> finer, Size3 factor, Pooling pooling,
                       Stores stores)
    : finer_(std::move(finer)),
      finer_built_(dynamic_cast<const BuiltLevel*>(finer_.get())),
      factor_(factor),
      info_(halved(finer_->info(), factor)),
      stores_(std::move(stores)),
      poolings_(poolings_with(pooling)) {
  const std::uint64_t voxel_bytes = bytes_of(info_.type);
  const bool first = finer_built_ == nullptr;
  recipe_ = (first ? describe_values(finer_->info()) : finer_built_->recipe_) + " by " + to_string(factor);
  piece_ = piece_for(first ? grain_of(*finer_) : finer_built_->block_, factor, finer_->info().size,
                     first ? piece_bytes / voxel_bytes : 0);
  block_ = block_for(counts_of(piece_) / counts_of(factor), counts_of(info_.size), block_bytes / voxel_bytes);
  chunk_ = chunk_for(counts_of(block_), counts_of(info_.size));
  thread_bytes_ = first ? (piece_.voxels() + 2 * poolings_.size() * block_.voxels()) * voxel_bytes
                        : finer_built_->thread_bytes_;
}

void BuiltLevel::read_chunk(Index3 chunk, Selection selection, std::span<std::byte> out,
                            const std::stop_token& stop) const {
  const Region whole{as_index(counts_of(chunk) * counts_of(chunk_)), chunk_};
  if (!whole.fits_in(info_.size)) std::ranges::fill(out, std::byte{});
  if (VoxelBox kept = blank(common_part(whole, {{}, info_.size})); load(kept, selection, 0))
    return copy_common_part(kept.voxels, kept.region, out, whole);
  const auto planes = block(cell_around(whole.origin, block_, info_.size),
                            {.selection = selection, .for_itself = true}, stop);
  copy_common_part(planes->front().voxels, planes->front().region, out, whole);
}

// One thread makes a block while the others that want it wait. It waits only for finer levels, so there is
// no cycle.
std::shared_ptr<const BuiltLevel::Planes> BuiltLevel::block(const Region& region, Request request,
                                                            const std::stop_token& stop) const {
  const std::array key{region.origin.x, region.origin.y, region.origin.z, request.selection.channel,
                       request.selection.frame};
  std::unique_lock lock(mutex_);
  while (building_.contains(key)) {
    const std::shared_ptr<Building> other = building_.at(key);
    if (!finished_.wait(lock, stop, [&] { return other->done; })) throw Cancelled();
    if (other->result) return other->result;
  }
  const std::shared_ptr<Building> own = building_[key] = std::make_shared<Building>();
  lock.unlock();
  const auto finish = [&](std::shared_ptr<const Planes> result) {
    lock.lock();
    *own = {true, std::move(result)};
    building_.erase(key);
    finished_.notify_all();
  };
  try {
    finish(std::make_shared<const Planes>(load_or_build(region, request, stop)));
  } catch (...) {
    finish(nullptr);
    throw;
  }
  return own->result;
}

BuiltLevel::Planes BuiltLevel::load_or_build(const Region& region, Request request,
                                             const std::stop_token& stop) const {
  Planes planes;
  while (planes.size() < request.planes) {
    VoxelBox box = blank(region);
    if (!load(box, request.selection, planes.size())) break;
    planes.push_back(std::move(box));
  }
  if (!planes.empty()) return planes;

  const std::uint64_t lasting = stores_.lasting ? stores_.lasting->capacity() : 0,
                      bytes = info_.stored_bytes();
  const bool keeps_all = bytes <= lasting / parts_for_other_poolings;
  const bool keeps_first =
      request.for_itself || bytes <= std::max(lasting, stores_.spare->capacity()) / parts_for_level;
  if (keeps_all) request.planes = poolings_.size();
  planes = build(region, request, stop);
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    if (keeps_all || (plane == 0 && keeps_first)) save(planes[plane], request.selection, plane);
  }
  return planes;
}

BuiltLevel::Planes BuiltLevel::build(const Region& region, Request request,
                                     const std::stop_token& stop) const {
  const std::vector<Region> pieces =
      cut_into_cells(footprint_of(region, factor_, finer_->info().size), piece_);
  Planes planes(request.planes);
  for (VoxelBox& plane : planes) plane = blank(region);
  std::vector<std::size_t> planes_filled(pieces.size());
  share_work(pieces.size(), thread_bytes_, stop, [&](std::size_t i, const std::stop_token& piece_stop) {
    const auto piece = finer_piece(pieces[i], {request.selection, request.planes}, piece_stop);
    // Every pooling starts from the same voxels of the file.
    const bool of_file = finer_built_ == nullptr;
    planes_filled[i] = of_file ? planes.size() : std::min(planes.size(), piece->size());
    for (std::size_t plane = 0; plane < planes_filled[i]; ++plane)
      pool(info_, poolings_[plane], factor_, (*piece)[of_file ? 0 : plane], planes[plane]);
  });
  planes.resize(std::ranges::min(planes_filled));
  return planes;
}

std::shared_ptr<const BuiltLevel::Planes> BuiltLevel::finer_piece(const Region& region, Request request,
                                                                  const std::stop_token& stop) const {
  const auto piece = std::make_shared<Planes>();
  if (finer_built_ == nullptr) {
    read_apart(*finer_, request.selection, piece->emplace_back(blank(region)), stop);
    return piece;
  }
  const std::vector<Region> blocks = cut_into_cells(region, finer_built_->block_);
  if (blocks.size() == 1) return finer_built_->block(region, request, stop);
  std::vector<std::shared_ptr<const Planes>> parts(blocks.size());
  share_work(blocks.size(), thread_bytes_, stop, [&](std::size_t i, const std::stop_token& part_stop) {
    parts[i] = finer_built_->block(blocks[i], request, part_stop);
  });
  for (const auto& part : parts) request.planes = std::min(request.planes, part->size());
  for (std::size_t plane = 0; plane < request.planes; ++plane) {
    VoxelBox& joined = piece->emplace_back(blank(region));
    for (const auto& part : parts)
      copy_common_part((*part)[plane].voxels, (*part)[plane].region, joined.voxels, region);
  }
  return piece;
}

VoxelBox BuiltLevel::blank(const Region& region) const {
  return {region, std::vector<std::byte>(region.size.voxels() * bytes_of(info_.type))};
}

std::string BuiltLevel::name_of_chunk(const Region& chunk, std::size_t plane) const {
  return fmt::format("{} pooling {} {} at {}", recipe_, static_cast<int>(poolings_[plane]),
                     to_string(chunk.size), to_string(chunk.origin));
}

// A chunk of one value is kept as one voxel.
bool BuiltLevel::load(VoxelBox& box, Selection selection, std::size_t plane) const {
  const std::uint64_t voxel_bytes = bytes_of(info_.type);
  for (const Region& chunk : cut_into_cells(box.region, chunk_)) {
    const std::string name = name_of_chunk(chunk, plane);
    auto content = stores_.spare->load(selection, name);
    if (!content && stores_.lasting) content = stores_.lasting->load(selection, name);
    if (!content) return false;
    if (content->size() == voxel_bytes) {
      StoredVoxel voxel{};
      std::ranges::copy(*content, voxel.begin());
      content->resize(chunk.size.voxels() * voxel_bytes);
      fill_voxels(*content, voxel, voxel_bytes);
    }
    if (content->size() != chunk.size.voxels() * voxel_bytes) return false;
    copy_common_part(*content, chunk, box.voxels, box.region);
  }
  return true;
}

void BuiltLevel::save(const VoxelBox& box, Selection selection, std::size_t plane) const {
  for (const Region& chunk : cut_into_cells(box.region, chunk_)) {
    std::vector<std::byte> content = blank(chunk).voxels;
    copy_common_part(box.voxels, box.region, content, chunk);
    if (is_uniform(content, bytes_of(info_.type))) content.resize(bytes_of(info_.type));
    const std::string name = name_of_chunk(chunk, plane);
    const bool kept = stores_.lasting && stores_.lasting->save(selection, name, content);
    if (!kept && plane == 0) stores_.spare->save(selection, name, content);
  }
}

}  // namespace pitchlight
