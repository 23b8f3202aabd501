#include "render/select/box_labels.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace pitchlight {
namespace {

kernel::OtherGrid grid_between(const Region& own, const Region& other, const glm::dmat4& to_other) {
  kernel::OtherGrid grid{.other_size = box_size(other.size)};
  for (int axis = 0; axis < 3; ++axis) {
    for (int column = 0; column < 4; ++column) grid.to_other[axis][column] = to_other[column][axis];
    grid.origin[axis] = to_vector(own.origin)[axis];
    grid.other_origin[axis] = to_vector(other.origin)[axis];
  }
  return grid;
}

}  // namespace

BoxLabels::BoxLabels(const VolumeSource& labels, Selection selection, const Region& box,
                     const std::stop_token& stop)
    : labels_(labels), selection_(selection), box_(box) {
  check_selection(labels.info(), selection);
  if (labels.on_device() == nullptr) rows_ = std::make_unique<BoxRows>(labels, selection, box, stop);
}

BoxBits BoxLabels::where(const std::function<bool(LabelId)>& is_chosen) const {
  if (const DeviceVoxels* device = labels_.on_device()) {
    std::vector<LabelId> ids = label_ids_on_device(labels_, box_, selection_);
    std::erase_if(ids, std::not_fn(is_chosen));
    BoxBits bits(box_, false);
    if (!ids.empty()) device->numbered(ids)->mark_within(box_, selection_, {1, HUGE_VAL}, bits.words());
    return bits;
  }
  std::vector<LabelId> ids(box_.size.x);
  return {box_, [&](Index3 first, std::span<std::uint8_t> chosen) {
            decode_label_ids(labels_, rows_->stored(first.y, first.z), ids);
            for (std::size_t x = 0; x < ids.size(); ++x) {
              const bool repeats = x > 0 && ids[x] == ids[x - 1];
              chosen[x] =
                  repeats ? chosen[x - 1] : static_cast<std::uint8_t>(ids[x] != 0 && is_chosen(ids[x]));
            }
          }};
}

std::vector<kernel::GroupRun> BoxLabels::labelled(const BoxBits& counted, const kernel::OtherGrid& grid,
                                                  std::vector<LabelId>& ids) const {
  const std::uint64_t bytes = bytes_of(labels_.info().type);
  const auto height = static_cast<std::uint32_t>(counted.box().size.y);
  std::vector<std::byte> stored(counted.box().size.x * bytes);
  std::vector<LabelId> found(counted.box().size.x);
  std::vector<std::uint32_t> outside;
  std::unordered_map<LabelId, std::uint32_t> groups;
  std::vector<kernel::GroupRun> runs;
  for (const kernel::GroupRun run : counted.runs()) {
    const std::uint32_t y = run.row % height, z = run.row / height, length = run.end - run.first;
    outside.clear();
    visit_type(labels_.info().type, [&, own = grid](auto zero) {
      for (std::uint32_t x = 0; x < length; ++x) {
        const std::uint64_t place = own.place_of(run.first + x, y, z);
        if (place == kernel::OtherGrid::outside) outside.push_back(x);
        const void* from = &zero;
        if (place != kernel::OtherGrid::outside) from = &rows_->stored()[place * sizeof zero];
        std::memcpy(&stored[x * sizeof zero], from, sizeof zero);
      }
    });
    decode_label_ids(labels_, std::span(stored).first(length * bytes), found);
    for (const std::uint32_t x : outside) found[x] = 0;  // A stored 0 may have an intercept.
    kernel::split_run(
        run, [&](std::uint32_t x) { return found[x - run.first]; },
        [&](kernel::GroupRun part, LabelId id) {
          if (id == 0) return;
          const auto [group, is_new] = groups.try_emplace(id, ids.size());
          if (is_new) ids.push_back(id);
          runs.push_back({part.row, part.first, part.end, group->second});
        });
  }
  return runs;
}

std::vector<BoxLabels::LabelSums> BoxLabels::sums(BoxValues& values, const BoxBits& counted,
                                                  const glm::dmat4& to_labels) const {
  const kernel::OtherGrid grid = grid_between(values.box(), box_, to_labels);
  std::vector<LabelId> ids;
  std::vector<Sums> sums;
  if (const DeviceVoxels* device = labels_.on_device()) {
    ids = label_ids_on_device(labels_, box_, selection_);
    if (!ids.empty())
      sums = values.sums(counted.runs(), {ids.size(), device->numbered(ids), box_, selection_, grid});
  } else {
    const std::vector<kernel::GroupRun> runs = labelled(counted, grid, ids);
    sums = values.sums(runs, ids.size());
  }
  std::vector<LabelSums> found;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (sums[i].voxels() > 0) found.push_back({ids[i], sums[i]});
  }
  return found;
}

}  // namespace pitchlight
