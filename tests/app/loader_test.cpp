#include "app/loader.hpp"

#include <gmock/gmock.h>

#include <semaphore>

#include "io/open_volume.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/each_backend.hpp"

namespace pitchlight {
namespace {

using Kind = LoadEvent::Kind;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Loading : public testing::EachBackend {
 protected:
  // Polls only when woken, as the window does, so a lost wake-up hangs the test.
  LoadEvent next_event() {
    while (pending.empty()) {
      wakes.acquire();
      pending = loader.poll();
    }
    LoadEvent event = pending.front();
    pending.erase(pending.begin());
    return event;
  }

  static LoadRequest request(const std::filesystem::path& path, Pace pace = Pace::full) {
    return {
        [path](const Progress& progress) { return Wants{open_volume(path, {}, progress)}; }, nullptr, {pace}};
  }

  testing::Scratch scratch;
  std::counting_semaphore<> wakes{0};
  Loader loader{machine, [this] { wakes.release(); }};
  std::vector<LoadEvent> pending;
};

TEST_P(Loading, AVolumeIsDrawableAndThenFinished) {
  const std::uint64_t number = loader.start(request(testing::ball::write(scratch)));
  EXPECT_EQ(next_event().kind, Kind::drawable);
  const LoadEvent finished = next_event();
  ASSERT_EQ(finished.kind, Kind::finished);
  EXPECT_EQ(finished.request, number);
  EXPECT_TRUE(finished.volume->complete);
  EXPECT_EQ(finished.volume->backend->statistics().max, testing::ball::usual_peak);
  EXPECT_FALSE(loader.status());
}

TEST_P(Loading, AReplacedLoadFallsSilent) {
  loader.start(request(testing::ball::write(scratch, "first"), Pace::stepped));
  EXPECT_EQ(next_event().kind, Kind::drawable);
  const std::uint64_t second = loader.start(request(testing::ball::write(scratch, "second", 900)));
  EXPECT_EQ(next_event().request, second);
  EXPECT_EQ(next_event().volume->backend->statistics().max, 900);
}

TEST_P(Loading, AMissingFileFailsBeforeAnythingIsDrawable) {
  loader.start(request(scratch / "absent_3x5x7_uint8.raw"));
  const LoadEvent event = next_event();
  ASSERT_EQ(event.kind, Kind::failed);
  EXPECT_EQ(event.volume, nullptr);
  EXPECT_THAT([&] { std::rethrow_exception(event.error); },
              ThrowsMessage<InputError>(HasSubstr("absent_3x5x7_uint8.raw")));
}

TEST_P(Loading, AFileThatShrinksWhileLoadingFailsWithItsNumbers) {
  const std::filesystem::path file = testing::ball::write(scratch);
  loader.start(request(file, Pace::stepped));
  const LoadEvent drawable = next_event();
  resize_file(file, 70'000);
  drawable.volume->monitor->set_pace(Pace::full);
  const LoadEvent event = next_event();
  ASSERT_EQ(event.kind, Kind::failed);
  EXPECT_THAT([&] { std::rethrow_exception(event.error); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("96,570"), HasSubstr("70,000"))));
}

PITCHLIGHT_ON_EACH_BACKEND(Loading);

}  // namespace
}  // namespace pitchlight
