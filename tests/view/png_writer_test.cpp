#include <gmock/gmock.h>

#include <random>

#include "io/picture/band_worker.hpp"
#include "io/picture/png.hpp"
#include "render/base/errors.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight::testing {
namespace {

// Flat, smooth and noisy rows, so that each filter is chosen for some.
Image mixed_picture(ImageSize size, bool alpha) {
  std::mt19937 random(3);
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto level = [&](int of) {
        return static_cast<std::uint8_t>(y % 30 < 10   ? 7
                                         : y % 30 < 20 ? of * x + y
                                                       : static_cast<int>(random() % 256));
      };
      image.at(x, y) = {level(1), level(2), level(3), alpha ? level(5) : std::uint8_t{255}};
    }
  }
  return image;
}

TEST(PngWriter, AnotherLibraryReadsBackEveryPixelHoweverItIsBanded) {
  const Scratch scratch;
  for (const ImageSize size : {ImageSize{1, 1}, {37, 61}, {1301, 903}}) {
    for (const bool alpha : {false, true}) {
      const Image whole = mixed_picture(size, alpha);
      PngWriter writer(scratch / "a.png", size, {alpha, "{}"});
      for (int top = 0, rows = 1; top < size.height; top += rows, rows *= 7) {
        Image band({size.width, std::min(rows, size.height - top)});
        std::copy_n(&whole.at(0, top), band.pixels.size(), band.pixels.begin());
        writer.append(band);
      }
      writer.finish();
      EXPECT_TRUE(read_png(scratch / "a.png") == whole) << size.width << alpha;
      EXPECT_EQ(read_png_scene(scratch / "a.png"), "{}");
    }
  }
}

TEST(BandWorker, KeepsTheOrderAndFinishesLast) {
  std::vector<int> seen;
  BandWorker worker([&](const Image& band) { seen.push_back(band.size.width); }, [&] { seen.push_back(0); });
  for (const int width : {3, 1, 2}) worker.push(Image({width, 1}));
  worker.wait();
  EXPECT_THAT(seen, ::testing::ElementsAre(3, 1, 2, 0));
}

TEST(BandWorker, NeverFinishesAfterAnErrorOrWhenItIsDropped) {
  bool finished = false;
  BandWorker failing([](const Image&) { throw InputError("The disk is full."); }, [&] { finished = true; });
  failing.push(Image({1, 1}));
  EXPECT_THROW(failing.wait(), InputError);
  BandWorker([](const Image&) {}, [&] { finished = true; }).push(Image({1, 1}));
  EXPECT_FALSE(finished);
}

}  // namespace
}  // namespace pitchlight::testing
