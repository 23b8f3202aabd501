#include "tests/trace/traced_fixture.hpp"

namespace pitchlight::testing {
namespace {

using namespace trace;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr std::uint64_t first = 0x100, second = 0x200, blocking = 0x300, event = 0x400, other = 0x8000'0000;

class Races : public Traced {
 protected:
  Races() {
    for (const std::uint64_t made : {first, second, blocking})
      analyser.take({.what = What::make_stream, .stream = made, .asynchronous = made != blocking}, "");
    analyser.take({.what = What::allocate, .handle = pinned, .space = copy3d::Space::pinned, .size = 480'000},
                  "cudaMallocHost");
  }
  void order(What what, std::uint64_t on = legacy_stream) {
    analyser.take({.what = what, .handle = event, .stream = on}, "");
  }
  void produce(std::uint64_t on) {
    stream = on;
    launch("_Z4fillPfm", {pitched, 512});
  }
  void consume(std::uint64_t on) {
    stream = on;
    upload(pitched, 512);
  }
  void send_pinned(std::uint64_t serial) {
    Event sent = copy_event({pinned, 0, 240, 50}, {.array = array}, {60, 50, 40});
    sent.serial = serial;
    call(sent, "cudaMemcpy3DAsync");
  }
  void rewrite(std::uint64_t serial) { analyser.take({.what = What::source_changed, .serial = serial}, ""); }
};

TEST_F(Races, TheDefaultStreamDoesNotWaitForANonBlockingOne) {
  produce(blocking);
  consume(legacy_stream);
  EXPECT_THAT(rules(), IsEmpty());
  produce(first);
  consume(legacy_stream);
  EXPECT_THAT(rules(), ElementsAre("stream-race?"));
}

TEST_F(Races, EachWayOfWaitingMakesAnOrder) {
  for (const std::vector<std::pair<What, std::uint64_t>>& waits :
       std::vector<std::vector<std::pair<What, std::uint64_t>>>{
           {{What::stream_done, first}},
           {{What::all_done, 0}},
           {{What::opaque_work, 0}},
           {{What::record_event, first}, {What::await_event, second}},
           {{What::record_event, first}, {What::event_done, 0}},
           {{What::record_event, first},
            {What::await_event, blocking},
            {What::stream_done, legacy_stream}}}) {
    produce(first);
    for (const auto& [what, on] : waits) order(what, on);
    consume(second);
  }
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Races, AnEventThatWasRecordedTooEarlyMakesNone) {
  order(What::record_event, first);
  produce(first);
  order(What::await_event, second);
  consume(second);
  EXPECT_THAT(rules(), ElementsAre("stream-race?"));
}

TEST_F(Races, AHaloAndAKernelThatOnlyReadsAreNone) {
  make_pitched(other);
  copy({host, 0, 240, 50}, {pitched, 0, 512, 50}, {240, 50, 40});
  stream = first;
  launch("_Z4stepPKfPfm", {pitched, other, 512});
  launch("_Z4stepPfS_m", {pitched, other, 512});
  consume(second);
  produce(first);
  stream = second;
  copy({pitched, 0, 512, 50}, {other, 0, 512, 50}, {240, 50, 1});
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Races, TwoCopiesRaceOnlyWhereTheirBytesMeet) {
  const auto column = [&](bool write, std::uint64_t x) {
    const Place device{pitched, 0, 512, 50, {x, 0, 0}}, staging{pinned + (write ? 0 : 240'000), 0, 8, 50};
    copy(write ? staging : device, write ? device : staging, {8, 50, 40});
  };
  stream = first;
  column(true, 8);
  stream = second;
  column(false, 0);
  column(false, 16);
  EXPECT_THAT(rules(), IsEmpty());
  column(false, 12);
  EXPECT_THAT(rules(), ElementsAre("stream-race"));
}

TEST_F(Races, AKernelMustWaitForItsUpload) {
  stream = first;
  copy({pinned, 0, 240, 50}, {pitched, 0, 512, 50}, {240, 50, 40});
  produce(second);
  EXPECT_THAT(rules(), ElementsAre("stream-race?"));
}

TEST_F(Races, APinnedSourceMayChangeOnlyAfterAWait) {
  stream = first;
  send_pinned(1);
  order(What::record_event, first);
  order(What::event_done);
  rewrite(1);
  send_pinned(2);
  EXPECT_THAT(rules(), IsEmpty());
  rewrite(2);
  EXPECT_THAT(rules(), ElementsAre("source-rewritten?"));
}

TEST_F(Races, OrIfWorkOnAStreamChangesIt) {
  stream = first;
  const auto download = [&] { copy({pitched, 0, 512, 50}, {pinned, 0, 240, 50}, {240, 50, 40}); };
  send_pinned(1);
  download();
  send_pinned(2);
  rewrite(1);
  rewrite(2);
  order(What::opaque_work);
  send_pinned(3);
  rewrite(3);
  EXPECT_THAT(rules(), IsEmpty());
}

TEST(Rows, OverlapExactlyWhereSomeByteIsShared) {
  const auto bytes_of = [](const Rows& rows) {
    std::vector<bool> held(400);
    for (std::uint64_t i = 0; i < rows.bytes(); ++i)
      held.at(rows.at(i / rows.size.x % rows.size.y, i / rows.size.x / rows.size.y) + i % rows.size.x) = true;
    return held;
  };
  const Rows fixed{{3, 4, 2}, 41, 11, 77};
  int overlapping = 0;
  for (std::uint64_t start = 0; start < 200; ++start) {
    const Rows moving{{2, 2, 3}, start, 13, 39};
    const std::vector<bool> a = bytes_of(fixed), b = bytes_of(moving);
    bool shared = false;
    for (std::size_t i = 0; i < a.size(); ++i) shared = shared || (a[i] && b[i]);
    EXPECT_EQ(fixed.overlaps(moving), shared) << start;
    overlapping += shared ? 1 : 0;
  }
  EXPECT_GT(overlapping, 20);
}

}  // namespace
}  // namespace pitchlight::testing
