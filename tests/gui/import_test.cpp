#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/gui/window_driver.hpp"
#include "tests/support/dicom_writer.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

// 45x37x29 big-endian uint16: a cone with ripples.
std::string headerless_voxels() {
  std::string voxels;
  for (int i = 0; i < 45 * 37 * 29; ++i) {
    const int x = i % 45, y = i / 45 % 37, z = i / 45 / 37;
    const bool inside = std::hypot(x - 20, y - 17) < 6 + 0.35 * z;
    const int value = inside ? static_cast<int>(2000 + 600 * std::sin(x / 3.0) * std::cos(y / 4.0)) : 0;
    voxels += {static_cast<char>(value >> 8), static_cast<char>(value)};
  }
  return voxels;
}

TEST(ImportDialog, PreviewsAsTheUserTypesAndSavesAHeader) {
  const Scratch scratch;
  WindowDriver window({scratch.write("unknown.raw", headerless_voxels())});
  ASSERT_TRUE(window.shows("layout fits"));
  const Image guessed = window.picture("x across, y down");

  window.click("Width");
  window.key("ctrl+a");
  window.enter("46");
  EXPECT_TRUE(window.shows("layout problem"));
  EXPECT_NE(window.picture("x across, y down"), guessed);
  window.click("Import");
  ASSERT_TRUE(window.shows("Import a raw file")) << "a layout that does not fit cannot be imported";

  window.click("45x37x29 uint16, big endian");
  EXPECT_EQ(window.picture("x across, y down"), guessed);
  window.click("Save .nhdr and open");
  EXPECT_EQ(window.text_after("volume "), "unknown.nhdr");
  EXPECT_THAT(read_file(scratch / "unknown.nhdr"),
              ::testing::AllOf(HasSubstr("sizes: 45 37 29"), HasSubstr("endian: big")));
}

TEST(ImportDialog, CancellingKeepsTheVolumeAndImportingWritesNothing) {
  const Scratch scratch;
  const auto path = scratch.write("unknown.raw", headerless_voxels());
  WindowDriver window({scratch.write("first_3x2x2.raw", "abcdefghijkl")});
  window.key("ctrl+o");
  window.enter(path);
  window.click("Cancel");
  EXPECT_EQ(window.text_after("volume "), "first_3x2x2.raw");
  window.key("ctrl+o");
  window.enter(path);
  window.click("Import");
  EXPECT_EQ(window.text_after("volume "), "unknown.raw");
  EXPECT_FALSE(exists(scratch / "unknown.nhdr"));
}

TEST(SeriesChooser, OpensTheSeriesThatIsPicked) {
  const Scratch scratch;
  for (const int series : {2, 7}) {
    for (int z = 0; z < series; ++z) {
      scratch.write(fmt::format("{}-{}", series, z),
                    Dicom::slice(series, z, fmt::format(R"(0\0\{})", z), 3, 2, "abcdefghijkl").file());
    }
  }
  WindowDriver window({scratch.path()});
  window.click("2   CT Head");
  window.click("Open series");
  EXPECT_EQ(window.text_after("volume "), "CT series 2");
}

}  // namespace
}  // namespace pitchlight::testing
