#include "app/engine/measure/label_samples.hpp"

#include <cmath>

namespace pitchlight {

std::vector<double> label_numbers(Renderer& renderer, const Lease& lease, const SamplePlane& plane) {
  const LeasedField* labels = lease.labels();
  if (labels == nullptr) return std::vector<double>(plane.size.pixels(), NAN);
  SamplePlane own = plane.moved(between_grids(lease.info(), labels->info));
  own.interpolate = false;
  return renderer.sample(lease, *labels, own);
}

std::vector<LabelId> ids_of(const Lease& lease, const std::vector<double>& numbers) {
  std::vector<LabelId> ids(numbers.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!std::isfinite(numbers[i])) continue;
    ids[i] = i > 0 && numbers[i] == numbers[i - 1]
                 ? ids[i - 1]
                 : lease.labels()->entry->numbers->id_of(std::max(std::llround(numbers[i]), 0LL));
  }
  return ids;
}

}  // namespace pitchlight
