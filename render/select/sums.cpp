#include "render/select/sums.hpp"

#include <algorithm>

namespace pitchlight {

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
