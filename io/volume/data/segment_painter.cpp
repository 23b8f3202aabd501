#include "io/volume/data/segment_painter.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/base/text.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {

SegmentPainter::SegmentPainter(const VolumeInfo& volume, std::filesystem::path path)
    : path_(std::move(path)),
      buffer_(std::make_shared<Buffer>(
          checked_product(checked_product(volume.size.voxels(), volume.frames), sizeof(Set)), path_)) {}

std::span<SegmentPainter::Set> SegmentPainter::voxels() const {
  return {reinterpret_cast<Set*>(buffer_->span().data()), buffer_->size() / sizeof(Set)};
}

SegmentPainter::Set SegmentPainter::set_with(Set before, std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::int64_t> ids = sets_[before];
  if (std::ranges::binary_search(ids, id)) return before;
  ids.insert(std::ranges::lower_bound(ids, id), id);
  const auto [found, is_new] = numbers_.try_emplace(ids, static_cast<Set>(sets_.size()));
  if (!is_new) return found->second;
  if (sets_.size() > UINT16_MAX)
    refuse(path_, fmt::format("The segments overlap in more than {} different ways.", grouped(UINT16_MAX)));
  sets_.push_back(std::move(ids));
  return found->second;
}

void SegmentPainter::paint(std::uint64_t first, std::uint64_t count, std::int64_t id) {
  std::optional<Set> before;
  Set after = 0;
  for (Set& voxel : voxels().subspan(first, count)) {
    if (voxel != before) after = set_with(before.emplace(voxel), id);
    voxel = after;
  }
}

// Puts the smallest segment of each first, and returns whether any voxel has several.
bool SegmentPainter::sort_sets() {
  if (std::ranges::all_of(sets_, [](const auto& ids) { return ids.size() < 2; })) return false;
  std::vector<std::uint64_t> voxels_of_set(sets_.size());
  for (const Set voxel : voxels()) {
    if (voxel != 0) ++voxels_of_set[voxel];
  }
  std::map<std::int64_t, std::uint64_t> voxels_of_id;
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    for (const std::int64_t id : sets_[set]) voxels_of_id[id] += voxels_of_set[set];
  }
  for (std::vector<std::int64_t>& ids : sets_)
    std::ranges::stable_sort(ids, {}, [&](std::int64_t id) { return voxels_of_id.at(id); });
  return true;
}

void SegmentPainter::finish(StoredVolume& volume) {
  const bool overlap = sort_sets();
  const auto ids = std::make_shared<Buffer>(volume.set_packed("xyzct", path_), path_);
  visit_type(volume.info.type, [&]<class Id>(Id) {
    const std::span<const Set> sets = voxels();
    Id* const out = reinterpret_cast<Id*>(ids->span().data());
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, sets.size()), [&](const auto& some) {
      for (std::size_t i = some.begin(); i < some.end(); ++i) {
        if (sets[i] != 0) out[i] = static_cast<Id>(sets_[sets[i]].front());
      }
    });
  });
  volume.bytes = ids;
  if (!overlap) return;
  volume.overlaps = {buffer_, {}};
  for (const std::vector<std::int64_t>& set : sets_)
    std::ranges::copy_if(set, std::back_inserter(volume.overlaps->sets.emplace_back()),
                         [](std::int64_t id) { return id > 0; });
}

}  // namespace pitchlight::io
