#include "render/volume/statistics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <random>

namespace pitchlight {
namespace {

bool holds_data(const VolumeInfo& info, double stored) {
  return std::isfinite(info.to_physical(stored)) && !(info.padding && info.padding->holds(stored));
}

// A sample that met nothing but background says nothing of the subject, so this looks through whole slices,
// coarsely at first, until it has found some of that.
void add_rare_values(const VolumeSource& source, Selection selection, ValueSample& sample) {
  constexpr std::uint64_t wanted = 32, most_bytes = std::uint64_t{1} << 29;
  const VolumeInfo& info = source.info();
  const Size3 size = info.size;
  const auto voxel_bytes = static_cast<std::ptrdiff_t>(bytes_of(info.type));
  const double background = sample.sorted.empty() ? NAN : sample.sorted.front();
  std::vector<double> found, values;
  const auto search = [&](std::span<const std::byte> piece) {
    const bool level = std::equal(piece.begin() + voxel_bytes, piece.end(), piece.begin());
    values.resize(level ? 1 : piece.size() / voxel_bytes);
    decode_voxels(piece, info.type, source.byte_order(), values);
    for (const double stored : values) {
      if (holds_data(info, stored) && info.to_physical(stored) != background)
        found.push_back(info.to_physical(stored));
    }
  };
  std::uint64_t bytes = 0;
  for (std::uint64_t step = std::bit_ceil(size.z); step > 0; step /= 2) {
    for (std::uint64_t z = step - 1; z < size.z && found.size() < wanted && bytes < most_bytes;
         z += 2 * step) {
      read_in_pieces(source, selection, z, search);
      bytes += info.stored_bytes() / size.z;
    }
  }
  std::ranges::sort(found);
  const std::size_t count = std::min<std::size_t>(found.size(), wanted);
  for (std::size_t i = 0; i < count; ++i)
    sample.sorted.push_back(found[(2 * i + 1) * found.size() / (2 * count)]);
  std::ranges::sort(sample.sorted);
}

}  // namespace

double ValueSample::quantile(double fraction) const {
  if (sorted.empty()) return 0;
  return sorted[static_cast<std::size_t>(
      std::lround(std::clamp(fraction, 0.0, 1.0) * static_cast<double>(sorted.size() - 1)))];
}

std::vector<double> ValueSample::distinct() const {
  std::vector<double> values;
  std::ranges::unique_copy(sorted, std::back_inserter(values));
  return values;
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
        if (holds_data(info, stored)) sample.sorted.push_back(info.to_physical(stored));
      }
    }
  }
  std::ranges::sort(sample.sorted);
  if (sample.quantile(0) == sample.quantile(1)) add_rare_values(source, selection, sample);
  return sample;
}

}  // namespace pitchlight
