#include "render/select/sums.hpp"

#include <algorithm>

namespace pitchlight {

Sums::Sums(const kernel::Tally& tally, Index3 origin)
    : voxels_(tally.voxels),
      index_sum_(glm::dvec3(tally.x_sum, tally.y_sum, tally.z_sum) +
                 to_vector(origin) * static_cast<double>(tally.voxels)),
      valued_(static_cast<double>(tally.valued)) {
  if (tally.valued == 0) return;
  pivot_ = least_ = tally.least();
  greatest_ = tally.greatest();
  sum_ = tally.sum.value() / tally.scale();
  squares_ = tally.squares.value() / tally.scale() / tally.scale();
}

void Sums::add_run(Index3 first, std::span<const double> values) {
  const auto length = static_cast<double>(values.size());
  voxels_ += values.size();
  index_sum_ += (to_vector(first) + glm::dvec3((length - 1) / 2, 0, 0)) * length;
  if (valued_ == 0) {
    const auto found = std::ranges::find_if(values, [](double value) { return !std::isnan(value); });
    if (found == values.end()) return;
    pivot_ = *found;
  }
  // In locals, which the compiler can keep in registers.
  double sum = 0, squares = 0, least = least_, greatest = greatest_;
  std::size_t valued = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double offset = value - pivot_;
    ++valued;
    sum += offset;
    squares += offset * offset;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  valued_ += static_cast<double>(valued);
  sum_ += sum;
  squares_ += squares;
  least_ = least;
  greatest_ = greatest;
}

void Sums::add(const Sums& other) {
  voxels_ += other.voxels_;
  index_sum_ += other.index_sum_;
  if (other.valued_ == 0) return;
  if (valued_ == 0) pivot_ = other.pivot_;
  const double shift = other.pivot_ - pivot_;
  valued_ += other.valued_;
  sum_ += other.sum_ + other.valued_ * shift;
  squares_ += other.squares_ + shift * (2 * other.sum_ + other.valued_ * shift);
  least_ = std::min(least_, other.least_);
  greatest_ = std::max(greatest_, other.greatest_);
}

double Sums::deviation() const {
  return valued_ > 0 ? std::sqrt(std::max(0.0, (squares_ - sum_ * sum_ / valued_) / valued_)) : NAN;
}

}  // namespace pitchlight
