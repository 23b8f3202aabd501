#include "io/volume/dicom/segment_list.hpp"

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/mat3x3.hpp>

#include <optional>
#include <string>

#include "io/base/text.hpp"

namespace pitchlight::io::dicom {
namespace {

// DICOM scales L*, a* and b* to 16 bits. Its white is that of ICC profiles, D50, but 3D Slicer's writer
// converts with the white of sRGB, so only that gives back the colours that were chosen.
std::optional<glm::dvec3> colour_of(const std::vector<double>& lab) {
  if (lab.size() != 3) return std::nullopt;
  const double y = (lab[0] / 65535 * 100 + 16) / 116;
  glm::dvec3 xyz(y + (lab[1] / 257 - 128) / 500, y, y - (lab[2] / 257 - 128) / 200);
  for (int i = 0; i < 3; ++i)
    xyz[i] = xyz[i] > 6.0 / 29 ? xyz[i] * xyz[i] * xyz[i] : (xyz[i] - 4.0 / 29) * 108 / 841;
  const glm::dmat3 to_linear({3.2404542, -0.9692660, 0.0556434}, {-1.5371385, 1.8760108, -0.2040259},
                             {-0.4985314, 0.0415560, 1.0572252});
  const glm::dvec3 linear = to_linear * (xyz * glm::dvec3(0.95047, 1, 1.08883));
  return glm::clamp(glm::convertLinearToSRGB(linear, 2.4), 0.0, 1.0);
}

LabelInfo label_of(const DicomFile& file, const DataSet& segment) {
  const std::vector<double> number = file.numbers_in(find_element(segment, "segment_number"_tag));
  const Element* name = find_element(segment, "segment_label"_tag);
  return {.id = number.empty() ? 0 : static_cast<std::uint64_t>(glm::clamp(number.front(), 0.0, 65535.0)),
          .name = name == nullptr ? "" : file.as_utf8(name->value),
          .colour = colour_of(file.numbers_in(find_element(segment, "segment_colour"_tag)))};
}

}  // namespace

std::uint16_t SegmentList::id_of(const DicomFile& file, std::uint32_t number) {
  const auto [entry, is_new] = ids_.try_emplace(&file);
  std::map<std::uint32_t, std::uint16_t>& ids = entry->second;
  if (const Element* listed = find_element(file.tags, "segments"_tag); is_new && listed != nullptr) {
    for (const DataSet& segment : listed->items) {
      const LabelInfo label = label_of(file, segment);
      if (label.id > 0) ids.emplace(label.id, add(file, label));
    }
  }
  if (number == 0) return 0;
  if (!ids.contains(number)) ids.emplace(number, add(file, {number}));
  return ids.at(number);
}

std::uint16_t SegmentList::add(const DicomFile& file, LabelInfo label) {
  if (const auto taken = labels_.find(label.id); taken != labels_.end() && taken->second.name != label.name)
    label.id = labels_.rbegin()->first + 1;
  if (label.id > UINT16_MAX) refuse(file.path, "The segments' numbers go beyond the limit of 65,535.");
  labels_.emplace(label.id, label);
  return static_cast<std::uint16_t>(label.id);
}

std::vector<LabelInfo> SegmentList::labels() const {
  std::vector<LabelInfo> all;
  all.reserve(labels_.size());
  for (const auto& [id, label] : labels_) all.push_back(label);
  return all;
}

}  // namespace pitchlight::io::dicom
