#include "app/session/loader.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <semaphore>
#include <set>

#include "io/volume/open_volume.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/each_device.hpp"

namespace pitchlight {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Loading : public testing::EachDevice {
 protected:
  // Polls only when woken, as the window does, so a lost wake-up hangs the test.
  LoadNews until(bool (*happened)(const LoadNews&)) {
    for (;;) {
      wakes.acquire();
      LoadNews news = loader.poll();
      if (news.drawable) lease = news.drawable;
      if (happened(news)) return news;
    }
  }
  static bool drawable(const LoadNews& news) { return news.drawable.has_value(); }
  static bool ended(const LoadNews& news) { return news.finished || news.error; }
  double peak() const { return lease.value().first().contents()->statistics.max; }

  static LoadRequest request(const std::filesystem::path& path, Pace pace = Pace::full) {
    return {[path](const Progress& progress) { return VoxelRequest{{open_volume(path, {}, progress)}}; },
            {},
            {pace}};
  }

  testing::Scratch scratch;
  std::counting_semaphore<> wakes{0};
  Loader loader{std::make_shared<VoxelCache>(device), [this] { wakes.release(); }};
  std::optional<Lease> lease;
};

TEST_P(Loading, AVolumeIsDrawableAndThenFinished) {
  loader.start(request(testing::ball::write(scratch), Pace::stepped));
  until(drawable);
  EXPECT_FALSE(lease->complete());
  lease->first().monitor->set_pace(Pace::full);
  ASSERT_TRUE(until(ended).finished);
  EXPECT_EQ(peak(), testing::ball::usual_peak);
  EXPECT_FALSE(loader.status());
}

TEST_P(Loading, AReplacedLoadFallsSilent) {
  loader.start(request(testing::ball::write(scratch, "first"), Pace::stepped));
  until(drawable);
  loader.start(request(testing::ball::write(scratch, "second", 900)));
  ASSERT_TRUE(until(ended).finished);
  EXPECT_EQ(peak(), 900);
}

TEST_P(Loading, OneLoadAfterAnotherRunsOnOneThread) {
  const LoadRequest ball = request(testing::ball::write(scratch));
  std::set<pid_t> threads;  // A std::thread::id is used again once its thread has ended.
  for (int load = 0; load < 3; ++load) {
    loader.start({[&](const Progress& progress) { return threads.insert(gettid()), ball.open(progress); }});
    ASSERT_TRUE(until(ended).finished);
  }
  EXPECT_EQ(threads.size(), 1);
}

TEST_P(Loading, ALoadThatIsSlowToStopDoesNotHoldUpTheNext) {
  const LoadRequest stuck = request(testing::ball::write(scratch, "first"));
  std::promise<void> freeing;
  loader.start({[stuck, freed = freeing.get_future().share()](const Progress& progress) {
    freed.wait();
    return stuck.open(progress);
  }});
  loader.start(request(testing::ball::write(scratch, "second", 900)));
  ASSERT_TRUE(until(ended).finished);
  EXPECT_EQ(peak(), 900);
  freeing.set_value();
}

TEST_P(Loading, AMissingFileFailsBeforeAnythingIsDrawable) {
  loader.start(request(scratch / "absent_3x5x7_uint8.raw"));
  const std::exception_ptr error = until(ended).error;
  ASSERT_TRUE(error);
  EXPECT_FALSE(lease);
  EXPECT_THAT([&] { std::rethrow_exception(error); },
              ThrowsMessage<InputError>(HasSubstr("absent_3x5x7_uint8.raw")));
}

TEST_P(Loading, AFileThatShrinksWhileLoadingFailsWithItsNumbers) {
  const std::filesystem::path file = testing::ball::write(scratch);
  loader.start(request(file, Pace::stepped));
  until(drawable);
  resize_file(file, 70'000);
  lease->first().monitor->set_pace(Pace::full);
  const std::exception_ptr error = until(ended).error;
  ASSERT_TRUE(error);
  EXPECT_THAT([&] { std::rethrow_exception(error); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("96,570"), HasSubstr("70,000"))));
}

PITCHLIGHT_ON_EACH_DEVICE(Loading);

}  // namespace
}  // namespace pitchlight
