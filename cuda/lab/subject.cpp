#include "cuda/lab/subject.hpp"

#include <algorithm>
#include <cmath>

#include "render/survey/statistics.hpp"
#include "render/volume/memory_source.hpp"

namespace pitchlight::lab {
namespace {

constexpr std::uint64_t longest_side = 4096;  // Within every GPU's limit for arrays.
constexpr std::uint64_t longest_reduced_side = 80;

double unit_range(double value) {
  return std::isfinite(value) ? std::clamp(value, 0.0, 1.0) : 0.0;
}

}  // namespace

Subject::Subject(const VolumeSource& source, Selection selection, const Progress& progress, Bytes most)
    : info_(source.info()), order_(source.byte_order()) {
  check_selection(info_, selection);
  const Size3 whole = info_.size, slice{std::min(whole.x, longest_side), std::min(whole.y, longest_side), 1};
  const std::uint64_t element = bytes_of(info_.type), slice_bytes = slice.voxels() * element;
  slice_step_ = divide_up(whole.z, std::clamp<std::uint64_t>(most.value() / slice_bytes, 1, longest_side));
  info_.size = {slice.x, slice.y, divide_up(whole.z, slice_step_)};
  info_.index_to_world *= scaling({1, 1, slice_step_});

  const Format format{copy3d::Number::unsigned_integer, std::min<std::uint64_t>(element * 8, 32),
                      divide_up(element, 4)};
  stored_ = Voxels::zeros(format, {Elements{slice.x}, slice.y, info_.size.z});
  for (std::uint64_t z = 0; z < info_.size.z; ++z) {
    progress.advance(static_cast<double>(z) / static_cast<double>(info_.size.z));
    const Index3 corner{(whole.x - slice.x) / 2, (whole.y - slice.y) / 2, z * slice_step_};
    source.read({corner, slice}, selection, std::span(stored_.bytes).subspan(z * slice_bytes, slice_bytes));
  }

  const ValueSample sample = sample_values(source, selection);
  low_ = (sample.quantile(0.001) - info_.intercept) / info_.slope;
  high_ = (sample.quantile(0.9999) - info_.intercept) / info_.slope;
  if (high_ == low_) low_ -= 1;
}

Extent Subject::reduced_size() const {
  const auto side = [](std::uint64_t count) { return std::min(count, longest_reduced_side); };
  return {Elements{side(info_.size.x)}, side(info_.size.y), side(info_.size.z)};
}

Voxels Subject::reduced(const Voxels& like_stored, Extent size) const {
  Voxels out = Voxels::zeros(float32, size);
  const std::uint64_t element = bytes_of(info_.type);
  // Each voxel is the mean of eight samples, at the quarter points of its cell.
  const auto sample = [](std::uint64_t i, std::uint64_t half, std::uint64_t from, std::uint64_t to) {
    return (4 * i + 1 + 2 * half) * from / (4 * to);
  };
  for (std::uint64_t i = 0; i < size.count(); ++i) {
    const std::uint64_t width = size.width.value(), x = i % width, y = i / width % size.height,
                        z = i / width / size.height;
    double sum = 0;
    for (std::uint64_t corner = 0; corner < 8; ++corner) {
      const std::uint64_t at = like_stored.index(sample(x, corner % 2, info_.size.x, width),
                                                 sample(y, corner / 2 % 2, info_.size.y, size.height),
                                                 sample(z, corner / 4, info_.size.z, size.depth));
      double value = 0;
      decode_voxels(std::span(like_stored.bytes).subspan(at * element, element), info_.type, order_,
                    {&value, 1});
      sum += unit_range((value - low_) / (high_ - low_));
    }
    out.set(i, sum / 8);
  }
  return out;
}

Voxels Subject::specimen(Format format, Extent size) const {
  // Of a float's 24 bits, seven carry the picture and the rest the voxel's number.
  constexpr std::uint64_t levels = 128, numbers = 1 << 17;
  const Voxels picture = reduced(stored_, size);
  Voxels out = Voxels::zeros(format, size);
  for (std::uint64_t i = 0; i < size.count(); ++i) {
    const double level = std::round(picture.value(i) * (levels - 1));
    const double value = (level + static_cast<double>(i % numbers + 1) / numbers) / levels;
    out.set(i, format.number == copy3d::Number::floating ? value : std::max(value, 1 / full_scale(format)));
  }
  return out;
}

std::shared_ptr<const VolumeSource> Subject::to_source(const Voxels& voxels) const {
  Voxels values = Voxels::zeros(float32, voxels.size);
  if (!voxels.bytes.empty()) {
    for (std::uint64_t i = 0; i < voxels.size.count(); ++i) values.set(i, unit_range(voxels.value(i)));
  }
  const Size3 size{voxels.size.width.value(), voxels.size.height, voxels.size.depth};
  const auto span_of = [](Size3 of) { return drawn_box(of).high - drawn_box(of).low; };
  const VolumeInfo info{.name = info_.name,
                        .format = "lab",
                        .size = size,
                        .type = VoxelType::float32,
                        .index_to_world = info_.index_to_world * scaling(span_of(info_.size) / span_of(size)),
                        .patient_oriented = info_.patient_oriented};
  return std::make_shared<MemorySource>(info, std::move(values.bytes));
}

}  // namespace pitchlight::lab
