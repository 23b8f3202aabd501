#include "render/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace pitchlight {

double ValueSample::quantile(double fraction) const {
  if (sorted.empty()) return 0;
  return sorted[static_cast<std::size_t>(
      std::lround(std::clamp(fraction, 0.0, 1.0) * static_cast<double>(sorted.size() - 1)))];
}

ValueSample sample_values(const VolumeSource& source, Selection selection) {
  // Few slices, so that a spinning disk seeks little.
  constexpr std::uint64_t most_slices = 32, most_rows = 1024, most_values = 1 << 15;
  const VolumeInfo& info = source.info();
  const std::uint64_t voxel_bytes = bytes_of(info.type);
  const std::uint64_t slices = std::min(info.size.z, most_slices);
  const std::uint64_t rows = std::min(info.size.y, most_rows / slices);
  const std::uint64_t columns = std::min(info.size.x, most_values / (slices * rows));
  // One pick from each of `parts` equal shares: even cover that no periodic pattern lines up with.
  std::minstd_rand random;  // Unseeded: the same volume must give the same first picture.
  const auto pick = [&](std::uint64_t part, std::uint64_t parts, std::uint64_t count) {
    const std::uint64_t first = part * count / parts;
    return first + random() % ((part + 1) * count / parts - first);
  };

  ValueSample sample;
  std::vector<std::byte> row(info.size.x * voxel_bytes);
  for (std::uint64_t k = 0; k < slices; ++k) {
    const std::uint64_t z = pick(k, slices, info.size.z);
    for (std::uint64_t j = 0; j < rows; ++j) {
      source.read({{0, pick(j, rows, info.size.y), z}, {info.size.x, 1, 1}}, selection, row);
      for (std::uint64_t i = 0; i < columns; ++i) {
        double stored = 0;
        decode_voxels(std::span(row).subspan(pick(i, columns, info.size.x) * voxel_bytes), info.type,
                      source.byte_order(), {&stored, 1});
        if (std::isfinite(static_cast<float>(stored))) sample.sorted.push_back(info.to_physical(stored));
      }
    }
  }
  std::ranges::sort(sample.sorted);
  return sample;
}

}  // namespace pitchlight
