#include <gmock/gmock.h>

#include "tests/gui/window_driver.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/web_server.hpp"

namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

// Three balls in a row, in a chunk each.
fs::path write_store(const Scratch& scratch) {
  scratch.write("balls.zarr/.zarray", R"({"zarr_format": 2, "shape": [29, 37, 135], "chunks": [29, 37, 45],
                                          "dtype": "<u2"})");
  for (const char* key : {"0.0.0", "0.0.1", "0.0.2"})
    scratch.write(fs::path("balls.zarr") / key, ball::bytes());
  return scratch / "balls.zarr";
}

TEST(Stores, ASceneAsksBeforeItReachesTheNetworkAndNoCredentialIsKept) {
  const Scratch scratch;
  write_store(scratch);
  WebServer server(scratch.path());
  const fs::path scene = scratch / "view.json";
  {
    WindowDriver window({});
    window.key("ctrl+o");
    window.enter(server.url("balls.zarr?token=SECRET", "me:SECRET@"));
    ASSERT_EQ(window.text_after("volume "), "balls.zarr");
    window.key("ctrl+s");
    window.enter(scene);
    EXPECT_EQ(window.quit().status, 0);
    EXPECT_THAT(read_file(window.state_folder() / "recent.json"), HasSubstr(server.url("balls.zarr")));
    for (const auto& entry : fs::recursive_directory_iterator(window.state_folder()))
      EXPECT_THAT(entry.is_regular_file() ? read_file(entry) : "", Not(HasSubstr("SECRET"))) << entry;
  }
  EXPECT_THAT(read_file(scene), Not(HasSubstr("SECRET")));
  EXPECT_EQ(server.take_requests().back().query, "token=SECRET");

  WindowDriver window({scene});
  ASSERT_TRUE(window.shows("Read from the network?"));
  window.key("Return");
  window.click("Cancel");
  window.drop(scene);
  EXPECT_TRUE(server.take_requests().empty());
  window.click("Connect");
  EXPECT_EQ(window.text_after("volume "), "balls.zarr");
}

TEST(Stores, ADamagedChunkIsMarkedEvenWhereTheVolumeWouldFit) {
  const Scratch scratch;
  const fs::path store = write_store(scratch);
  resize_file(store / "0.0.2", 100);
  WindowDriver window({store});
  EXPECT_EQ(window.text_after("volume "), "balls.zarr");
  EXPECT_TRUE(window.shows("Striped parts are missing"));
  window.key("3");
  EXPECT_TRUE(window.shows("Striped parts are missing"));
}

}  // namespace
}  // namespace pitchlight::testing
