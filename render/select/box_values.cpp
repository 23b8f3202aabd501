#include "render/select/box_values.hpp"

#include <algorithm>

namespace pitchlight {
namespace {

auto values_of(const BoxRows& rows, Index3 origin) {
  return [&rows, origin](std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    return rows.value({origin.x + x, origin.y + y, origin.z + z});
  };
}

}  // namespace

BoxValues::BoxValues(const VolumeSource& source, Selection selection, const Region& box,
                     const std::stop_token& stop)
    : device_(source.on_device()), selection_(selection), box_(box) {
  check_selection(source.info(), selection);
  if (device_ == nullptr) rows_ = std::make_unique<BoxRows>(source, selection, box, stop);
}

BoxBits BoxValues::within(ValueRange range) {
  if (device_ != nullptr) {
    BoxBits bits(box_, false);
    device_->mark_within(box_, selection_, range, bits.words());
    return bits;
  }
  return {box_, [&](Index3 first, std::span<std::uint8_t> chosen) {
            std::ranges::transform(rows_->values(first.y, first.z), chosen.begin(), [range](double value) {
              return static_cast<int>(value >= range.low) & static_cast<int>(value <= range.high);
            });
          }};
}

std::vector<Sums> BoxValues::sums(std::span<const kernel::GroupRun> runs, std::size_t groups) {
  if (device_ != nullptr) return sums_of(device_->tallies(box_, selection_, runs, {.count = groups}));
  const auto [origin, size] = box_;
  std::vector<Sums> sums(groups);
  for (std::size_t i = 0; i < runs.size();) {
    const std::uint64_t row = runs[i].row, y = origin.y + row % size.y, z = origin.z + row / size.y;
    for (const std::span values = rows_->values(y, z); i < runs.size() && runs[i].row == row; ++i) {
      const kernel::GroupRun run = runs[i];
      sums[run.group].add_run({origin.x + run.first, y, z}, values.subspan(run.first, run.end - run.first));
    }
  }
  return sums;
}

std::vector<Sums> BoxValues::sums(std::span<const kernel::GroupRun> runs, const DeviceGroups& groups) {
  if (device_ != nullptr) return sums_of(device_->tallies(box_, selection_, runs, groups));
  const auto [origin, size] = box_;
  std::vector<double> values(size.voxels());
  for (std::uint64_t row = 0; row < size.y * size.z; ++row)
    std::ranges::copy(rows_->values(origin.y + row % size.y, origin.z + row / size.y), &values[row * size.x]);
  return sums_of(groups.numbers->beside(size, values)->tallies({{}, size}, {}, runs, groups));
}

std::vector<float> BoxValues::crossings(std::span<const kernel::LatticeEdge> edges, double level) const {
  if (device_ != nullptr) return device_->crossings(box_, selection_, edges, level);
  std::vector<float> found(edges.size());
  std::ranges::transform(edges, found.begin(), [&](kernel::LatticeEdge edge) {
    return kernel::crossing(edge, level, box_size(box_.size), values_of(*rows_, box_.origin));
  });
  return found;
}

double BoxValues::interpolated(glm::dvec3 index) const {
  const kernel::BoxPoint point = point_in(box_, index);
  if (device_ != nullptr) return device_->values_near(box_, selection_, {&point, 1}, true).front();
  return kernel::value_near(point, true, box_size(box_.size), values_of(*rows_, box_.origin));
}

std::vector<Sums> BoxValues::sums_of(const std::vector<kernel::Tally>& tallies) const {
  std::vector<Sums> sums;
  sums.reserve(tallies.size());
  for (const kernel::Tally& tally : tallies) sums.emplace_back(tally, box_.origin);
  return sums;
}

}  // namespace pitchlight
