#pragma once

#include "render/kernel/survey_picks.hpp"
#include "render/survey/survey.hpp"

namespace pitchlight {

// Takes a survey's points from one block of a source, on the device if its voxels lie there.
class BlockReader {
 public:
  // A chunk is decoded whole anyway, so it is read `at_once` unless it is huge.
  BlockReader(const VolumeSource& source, Selection selection, const Region& block, bool at_once);

  std::vector<SurveyPoint> points_at(
      std::span<const kernel::SurveyPick> picks);  // Those of a row are together.
  std::vector<kernel::SurveyPick> rare_picks(const kernel::Ordinary& ordinary);  // Up to three in each row.

 private:
  std::uint64_t row_bytes() const { return block_.size.x * bytes_of(source_.info().type); }
  std::span<const std::byte> stored_row(std::uint64_t y, std::uint64_t z);  // Valid until the next call.
  std::vector<kernel::PickedValues> values_on_host(std::span<const kernel::SurveyPick> picks);
  std::vector<kernel::RareColumns> rare_on_host(std::uint64_t rows, const kernel::Ordinary& ordinary);

  const VolumeSource& source_;
  Selection selection_;
  Region block_;
  bool holds_all_ = false;
  std::unique_ptr<std::byte[]> stored_;
  std::vector<double> values_;
};

}  // namespace pitchlight
