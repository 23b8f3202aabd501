#include "render/survey/block_reader.hpp"

#include <cstring>

#include "render/volume/device_voxels.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t most_held_bytes = 32 << 20;

}  // namespace

BlockReader::BlockReader(const VolumeSource& source, Selection selection, const Region& block, bool at_once)
    : source_(source), selection_(selection), block_(block), values_(block.size.x) {
  const std::uint64_t bytes = block.size.voxels() * bytes_of(source.info().type);
  holds_all_ = at_once && bytes <= most_held_bytes && source.on_device() == nullptr;
  stored_ = std::make_unique_for_overwrite<std::byte[]>(holds_all_ ? bytes : row_bytes());
  if (holds_all_) source.read(block, selection, {stored_.get(), bytes});
}

std::span<const std::byte> BlockReader::stored_row(std::uint64_t y, std::uint64_t z) {
  if (holds_all_) return {&stored_[(z * block_.size.y + y) * row_bytes()], row_bytes()};
  const Index3 corner = block_.origin;
  source_.read({{corner.x, corner.y + y, corner.z + z}, {block_.size.x, 1, 1}}, selection_,
               {stored_.get(), row_bytes()});
  return {stored_.get(), row_bytes()};
}

std::vector<kernel::PickedValues> BlockReader::values_on_host(std::span<const kernel::SurveyPick> picks) {
  std::vector<kernel::PickedValues> found(picks.size());
  for (std::size_t i = 0; i < picks.size(); ++i) {
    if (i == 0 || picks[i].y != picks[i - 1].y || picks[i].z != picks[i - 1].z)
      decode_physical(source_, stored_row(picks[i].y, picks[i].z), values_);
    found[i] = kernel::picked([this](std::uint32_t x) { return values_[x]; },
                              static_cast<std::uint32_t>(values_.size()), picks[i]);
  }
  return found;
}

std::vector<SurveyPoint> BlockReader::points_at(std::span<const kernel::SurveyPick> picks) {
  if (picks.empty()) return {};
  check_selection(source_.info(), selection_);
  const DeviceVoxels* device = source_.on_device();
  const auto found = device != nullptr ? device->values_at(block_, selection_, picks) : values_on_host(picks);
  std::vector<SurveyPoint> points(picks.size());
  const Index3 corner = block_.origin;
  for (std::size_t i = 0; i < picks.size(); ++i) {
    points[i] = {found[i].value, found[i].next, found[i].low, found[i].high,
                 glm::vec3(corner.x + picks[i].x, corner.y + picks[i].y, corner.z + picks[i].z)};
  }
  return points;
}

std::vector<kernel::RareColumns> BlockReader::rare_on_host(std::uint64_t rows,
                                                           const kernel::Ordinary& ordinary) {
  std::vector<kernel::RareColumns> found(rows);
  std::vector<std::byte> plain;  // The last row with nothing in it, since an even background repeats.
  for (std::uint64_t row = 0; row < rows; ++row) {
    const std::span stored = stored_row(row % block_.size.y, row / block_.size.y);
    if (!plain.empty() && std::memcmp(plain.data(), stored.data(), stored.size()) == 0) continue;
    decode_physical(source_, stored, values_);
    found[row] = kernel::rare_columns([this](std::uint32_t x) { return values_[x]; },
                                      static_cast<std::uint32_t>(values_.size()), ordinary);
    if (found[row].count == 0) plain.assign(stored.begin(), stored.end());
  }
  return found;
}

std::vector<kernel::SurveyPick> BlockReader::rare_picks(const kernel::Ordinary& ordinary) {
  const std::uint64_t rows = std::min(block_.size.y * block_.size.z, most_held_bytes / row_bytes());
  const DeviceVoxels* device = source_.on_device();
  const auto found = device != nullptr ? device->rare_columns(block_, selection_, rows, ordinary)
                                       : rare_on_host(rows, ordinary);
  std::vector<kernel::SurveyPick> picks;
  for (std::uint64_t row = 0; row < rows; ++row) {
    for (const std::uint32_t x : std::span(found[row].columns, found[row].count))
      picks.push_back({x, static_cast<std::uint32_t>(row % block_.size.y),
                       static_cast<std::uint32_t>(row / block_.size.y), x, 1});
  }
  return picks;
}

}  // namespace pitchlight
