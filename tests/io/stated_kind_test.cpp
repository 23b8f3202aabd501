#include "tests/files/dicom_files.hpp"
#include "tests/files/headers.hpp"

namespace pitchlight::testing {
namespace {

class StatedKind : public Files {
 protected:
  DataKind of(const std::string& name, const std::string& content) const {
    return open(name, content)->info().kind;
  }
};

TEST_F(StatedKind, ComesFromTheModality) {
  EXPECT_EQ(of("a.dcm", small(1, 1, 0).file()), DataKind::ct);
  EXPECT_EQ(of("a.dcm", small(1, 1, 0).text(0x0008'0060, "CS", "PT").file()), DataKind::pet);
  const std::string nrrd = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 1 1 1\nencoding: raw\n";
  EXPECT_EQ(of("a.nrrd", nrrd + "modality:=DWMRI\n\nx"), DataKind::mr);
  EXPECT_EQ(of("a.mha",
               "NDims = 3\nDimSize = 1 1 1\nModality = MET_MOD_CT\nElementType = MET_UCHAR\nElementDataFile "
               "= LOCAL\nx"),
            DataKind::ct);
  const std::string segments = nrrd + "Segment0_Name:=Liver\nSegment0_LabelValue:=3\n\nx";
  EXPECT_EQ(of("a.nrrd", segments), DataKind::unknown);
  EXPECT_EQ(of("a.seg.nrrd", segments), DataKind::labels);
}

TEST_F(StatedKind, ComesFromNiftisIntentAndMrcsShape) {
  for (const auto& [intent, kind] :
       {std::pair(0.0, DataKind::unknown), {3, DataKind::statistical_map}, {1002, DataKind::labels}})
    EXPECT_EQ(of("a.nii", nifti1(Phantom()).put<std::int16_t>(68, {intent}).data + noise(1638)), kind);
  EXPECT_EQ(of("a.mrc", mrc({13, 9, 7}, 2).data + noise(3276)), DataKind::density_map);
  EXPECT_EQ(of("a.mrc", mrc({13, 21, 3}, 2).data + noise(3276)), DataKind::electron_microscopy);
}

}  // namespace
}  // namespace pitchlight::testing
