#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "io/volume/dicom/dicom_file.hpp"
#include "render/volume/volume_info.hpp"

namespace pitchlight::io::dicom {

// The segments of one series. Each has its number for an id, unless an earlier file gave that to another.
class SegmentList {
 public:
  // Adds the file's segments when it is first seen, and any that its frames use but it does not list.
  std::uint16_t id_of(const DicomFile& file, std::uint32_t number);

  std::vector<LabelInfo> labels() const;  // By id.

 private:
  std::uint16_t add(const DicomFile& file, LabelInfo label);

  std::map<const DicomFile*, std::map<std::uint32_t, std::uint16_t>> ids_;
  std::map<std::uint64_t, LabelInfo> labels_;
};

}  // namespace pitchlight::io::dicom
