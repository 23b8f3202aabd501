#include "io/volume/data/even_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>

#include "io/base/text.hpp"

namespace pitchlight::io {
namespace {

constexpr double tolerance = 0.02;  // Of a step, by which a plane may be off its even place.
// A mesh can be a million times finer at a wall than in the middle, so the even grid is bounded.
constexpr double most_growth = 8, small_grid_voxels = 1 << 25;

struct Axis {
  std::vector<double> places;  // From the first, and rising.
  double direction = 1, finest = 0;
  double stored_steps = 0, steps = 0;
  bool even = true;

  double length() const { return places.back(); }
};

Axis measure(const std::vector<double>& coordinates, char name, const std::filesystem::path& path) {
  Axis axis{.direction = coordinates.back() < coordinates.front() ? -1.0 : 1.0, .finest = HUGE_VAL};
  for (const double coordinate : coordinates)
    axis.places.push_back((coordinate - coordinates.front()) * axis.direction);
  axis.steps = axis.stored_steps = static_cast<double>(coordinates.size() - 1);
  const double step = axis.length() / axis.steps;
  const double rounding = std::numeric_limits<float>::epsilon() *
                          std::max(std::abs(coordinates.front()), std::abs(coordinates.back()));
  for (std::size_t i = 1; i < coordinates.size(); ++i) {
    const double gap = axis.places[i] - axis.places[i - 1];
    if (!(gap > 0 && std::isfinite(gap)))
      refuse(path, fmt::format("The {} coordinates are out of order at number {}, which is {}.", name, i + 1,
                               coordinates[i]));
    axis.finest = std::min(axis.finest, gap);
    const double off = std::abs(axis.places[i] - step * static_cast<double>(i));
    axis.even = axis.even && off <= std::clamp(rounding, tolerance * step, step / 4);
  }
  if (!axis.even)
    axis.steps = std::min(std::ceil(axis.length() / axis.finest - tolerance), max_voxels_per_side - 1.0);
  return axis;
}

// Takes steps from the axis that has grown most, until the grid is within its bound.
void bound(std::array<Axis, 3>& axes) {
  const auto voxels = [&](double Axis::* steps) {
    return (axes[0].*steps + 1) * (axes[1].*steps + 1) * (axes[2].*steps + 1);
  };
  const double most = std::max(most_growth * voxels(&Axis::stored_steps), small_grid_voxels);
  while (voxels(&Axis::steps) > most) {
    Axis& grown = *std::ranges::max_element(
        axes, {}, [](const Axis& axis) { return (axis.steps + 1) / (axis.stored_steps + 1); });
    grown.steps = std::floor(grown.steps * 0.95);
  }
}

std::vector<Tap> taps_along(const Axis& axis, bool cells) {
  std::vector<Tap> taps(static_cast<std::size_t>(axis.steps) + (cells ? 0 : 1));
  std::size_t below = 0;
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const double place = (static_cast<double>(i) + (cells ? 0.5 : 0)) / axis.steps * axis.length();
    while (below + 2 < axis.places.size() && axis.places[below + 1] <= place) ++below;
    const double weight =
        cells ? 0 : (place - axis.places[below]) / (axis.places[below + 1] - axis.places[below]);
    // A plane that lies on a stored one but for rounding takes nothing from its neighbour, which may be NaN.
    constexpr double on_plane = 1e-6;
    taps[i] = weight > 1 - on_plane ? Tap{below + 1} : Tap{below, weight < on_plane ? 0 : weight};
  }
  return taps;
}

double mixed(const double* below, std::uint64_t stride, double weight) {
  return weight == 0 ? *below : *below * (1 - weight) + below[stride] * weight;
}

template <class Voxel>
void store(double value, std::byte* out) {
  if constexpr (std::is_integral_v<Voxel>)
    value = std::min(std::rint(value), std::nextafter(std::ldexp(1, std::numeric_limits<Voxel>::digits), 0));
  const auto voxel = static_cast<Voxel>(value);
  std::memcpy(out, &voxel, sizeof voxel);
}

// Packed x, y, z, channel and frame, in the host's byte order. Reads begin and end on whole values.
class ResampledBytes final : public Bytes {
 public:
  ResampledBytes(StoredVolume stored, GridTaps taps, std::uint64_t size)
      : stored_(std::move(stored)), taps_(std::move(taps)), size_(size) {}

  std::uint64_t size() const override { return size_; }

  void read(std::uint64_t offset, std::span<std::byte> out) const override {
    const std::uint64_t width = bytes_of(stored_.info().type), row = taps_[0].size();
    const std::uint64_t plane = row * taps_[1].size(), band = row * divide_up(1 << 16, row);
    while (!out.empty()) {
      const std::uint64_t first = offset / width % plane;
      const auto part = out.first(std::min({out.size(), (plane - first) * width, band * width}));
      read_in_plane(offset / width / plane, first, part);
      offset += part.size();
      out = out.subspan(part.size());
    }
  }

 private:
  // Whole stored rows, mixed along z.
  std::vector<double> rows_at(std::uint64_t plane, std::uint64_t first_row, std::uint64_t rows) const {
    const VolumeInfo& info = stored_.info();
    const Tap z = taps_[2][plane % taps_[2].size()];
    const std::uint64_t volume = plane / taps_[2].size(), count = info.size.x * rows;
    const Region region{{0, first_row, z.below}, {info.size.x, rows, z.weight == 0 ? 1U : 2U}};
    std::vector<std::byte> bytes(region.size.voxels() * bytes_of(info.type));
    stored_.read(region, {volume % info.channels, volume / info.channels}, bytes);
    std::vector<double> values(region.size.voxels());
    decode_voxels(bytes, info.type, stored_.byte_order(), values);
    for (std::uint64_t i = 0; i < count; ++i) values[i] = mixed(&values[i], count, z.weight);
    return values;
  }

  void read_in_plane(std::uint64_t plane, std::uint64_t first, std::span<std::byte> out) const {
    const VolumeInfo& info = stored_.info();
    const std::uint64_t row = taps_[0].size(), end = first + out.size() / bytes_of(info.type);
    const Tap top = taps_[1][first / row], bottom = taps_[1][(end - 1) / row];
    const std::vector<double> rows =
        rows_at(plane, top.below, bottom.below - top.below + (bottom.weight == 0 ? 1 : 2));
    std::vector<double> line(info.size.x);
    for (std::uint64_t at = first; at < end;) {
      const Tap y = taps_[1][at / row];
      for (std::uint64_t x = 0; x < line.size(); ++x)
        line[x] = mixed(&rows[(y.below - top.below) * line.size() + x], line.size(), y.weight);
      const auto taps = std::span(taps_[0]).subspan(at % row, std::min(row - at % row, end - at));
      visit_type(info.type, [&]<class Voxel>(Voxel) {
        for (const Tap x : taps)
          store<Voxel>(mixed(&line[x.below], 1, x.weight), &out[(at++ - first) * sizeof(Voxel)]);
      });
    }
  }

  StoredSource stored_;
  GridTaps taps_;  // None is empty.
  std::uint64_t size_;
};

}  // namespace

EvenGrid fit_even_grid(const std::array<std::vector<double>, 3>& coordinates, bool cells,
                       const std::filesystem::path& path) {
  std::array<Axis, 3> axes;
  for (int i = 0; i < 3; ++i) axes.at(i) = measure(coordinates.at(i), "xyz"[i], path);
  bound(axes);
  EvenGrid grid;
  std::vector<std::string> changes;
  bool loses_detail = false;
  for (int i = 0; i < 3; ++i) {
    const Axis& axis = axes.at(i);
    grid.origin[i] = coordinates.at(i).front();
    if (axis.steps == 0) continue;
    const double step = axis.length() / axis.steps;
    grid.step[i] = step * axis.direction;
    if (cells) grid.origin[i] += grid.step[i] / 2;
    if (axis.even) continue;
    grid.taps.at(i) = taps_along(axis, cells);
    changes.push_back(fmt::format("{} to {} steps of {:.4g}", "xyz"[i], axis.steps, step));
    loses_detail = loses_detail || step > axis.finest * (1 + tolerance);
  }
  if (changes.empty()) return grid;
  grid.note =
      fmt::format("The grid's coordinates are uneven, so it was resampled: {}.{}", fmt::join(changes, ", "),
                  loses_detail ? " Its finest cells are thinner than that, and may not show." : "");
  return grid;
}

bool resamples(const GridTaps& taps) {
  return std::ranges::any_of(taps, [](const std::vector<Tap>& axis) { return !axis.empty(); });
}

StoredVolume resampled(StoredVolume stored, GridTaps taps) {
  if (!resamples(taps)) return stored;
  const std::array sides{stored.info.size.x, stored.info.size.y, stored.info.size.z};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!taps.at(axis).empty()) continue;
    for (std::uint64_t i = 0; i < sides.at(axis); ++i) taps.at(axis).push_back({i});
  }
  StoredVolume even = stored;
  even.info.size = {taps[0].size(), taps[1].size(), taps[2].size()};
  even.type = stored_type(even.info.type);
  even.order = std::endian::native;
  even.offset = 0;
  const std::uint64_t bytes = even.set_packed("xyzct", even.files.front());
  even.bytes = std::make_shared<ResampledBytes>(std::move(stored), std::move(taps), bytes);
  return even;
}

}  // namespace pitchlight::io
