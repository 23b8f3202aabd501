#include "render/volume/volume_source.hpp"

#include <fmt/core.h>

#include <cmath>
#include "render/base/errors.hpp"

namespace pitchlight {

double read_voxel(const VolumeSource& source, Selection selection, Index3 voxel) {
  std::array<std::byte, sizeof(double)> storage{};
  const auto stored = std::span(storage).first(bytes_of(source.info().type));
  source.read({voxel, {1, 1, 1}}, selection, stored);
  double value = 0;
  decode_voxels(stored, source.info().type, source.byte_order(), {&value, 1});
  return value;
}

void decode_physical(const VolumeSource& source, std::span<const std::byte> stored,
                     std::span<double> values) {
  const VolumeInfo& info = source.info();
  decode_voxels(stored, info.type, source.byte_order(), values);
  if (!is_floating(info.type) && !info.padding && info.slope == 1 && info.intercept == 0) return;
  const ValueRange padding = info.padding.value_or(ValueRange{1, 0});
  for (double& value : values) {
    const double scaled = info.to_physical(value);
    value = std::isfinite(scaled) && !padding.holds(value) ? scaled : NAN;
  }
}

void read_in_pieces(const VolumeSource& source, Selection selection, std::uint64_t z,
                    const std::function<void(std::span<const std::byte>)>& take) {
  const Size3 size = source.info().size;
  const std::uint64_t row_bytes = size.x * bytes_of(source.info().type),
                      rows = divide_up(256 << 10, row_bytes);
  std::vector<std::byte> piece;
  for (std::uint64_t y = 0; y < size.y; y += rows) {
    piece.resize(std::min(rows, size.y - y) * row_bytes);
    source.read({{0, y, z}, {size.x, piece.size() / row_bytes, 1}}, selection, piece);
    take(piece);
  }
}

void check_selection(const VolumeInfo& info, Selection selection) {
  const auto check = [&](const char* what, std::uint64_t index, std::uint64_t count) {
    if (index < count) return;
    throw InputError(
        fmt::format("{} has no {} {}: it has {}, counted from 0.", info.name, what, index, count));
  };
  check("channel", selection.channel, info.channels);
  check("frame", selection.frame, info.frames);
}

void VolumeSource::read(const Region& region, Selection selection, std::span<std::byte> out,
                        const std::stop_token& stop) const {
  check_selection(info(), selection);
  if (!region.fits_in(info().size) || out.size() != region.size.voxels() * bytes_of(info().type))
    throw std::logic_error(
        "VolumeSource::read: the region lies outside the volume, or does not fill the bytes");
  if (!out.empty()) read_voxels(region, selection, out, stop);
}

}  // namespace pitchlight
