#include "app/engine/measure/label_samples.hpp"

#include <cmath>

namespace pitchlight {

std::vector<double> label_numbers(Renderer& renderer, const Lease& lease, const SamplePlane& plane) {
  const LeasedField* labels = lease.labels();
  if (labels == nullptr) return std::vector<double>(plane.size.pixels(), NAN);
  const auto own_index = [&](glm::dvec3 index) {
    return labels->info.to_index(lease.info().to_world(index));
  };
  const glm::dvec3 origin = own_index(plane.origin);
  return renderer.sample(lease, *labels,
                         {origin, own_index(plane.at(1, 0)) - origin, own_index(plane.at(0, 1)) - origin,
                          plane.size, false, plane.reading});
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
