#include "os/team/team.hpp"

#include <gmock/gmock.h>

#include <array>
#include <atomic>

#include "tests/support/background.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

struct Mailboxes {
  std::mutex mutex;
  std::vector<std::deque<Messenger::Received>> of_rank;
};

// Ranks that are threads of the test.
class LocalMessenger final : public Messenger {
 public:
  LocalMessenger(Mailboxes& boxes, int rank) : boxes_(boxes), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(boxes_.of_rank.size()); }

  void send(int to, std::string bytes) override {
    const std::scoped_lock lock(boxes_.mutex);
    boxes_.of_rank.at(to).push_back({rank_, std::move(bytes)});
  }

  std::optional<Received> receive() override {
    const std::scoped_lock lock(boxes_.mutex);
    std::deque<Received>& box = boxes_.of_rank.at(rank_);
    if (box.empty()) return std::nullopt;
    Received first = std::move(box.front());
    box.pop_front();
    return first;
  }

  void finish() override { EXPECT_FALSE(receive()) << "MPI allows no message to be left over."; }

 private:
  Mailboxes& boxes_;
  int rank_;
};

// Returns the failure that each rank learns of as it leaves.
std::vector<std::string> run_team(int ranks, const std::function<void(Team&)>& part) {
  Mailboxes boxes;
  boxes.of_rank.resize(ranks);
  std::vector<std::string> learnt(ranks);
  std::vector<std::jthread> threads;
  threads.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      Team team(std::make_unique<LocalMessenger>(boxes, rank));
      std::string failure;
      try {
        part(team);
      } catch (const Cancelled&) {
        EXPECT_TRUE(team.failed().stop_requested());
      } catch (const Error& error) {
        failure = error.what();
      }
      learnt[rank] = team.leave(failure);
    });
  }
  threads.clear();
  return learnt;
}

TEST(Team, GivesEveryRankWhatEachOffered) {
  const auto part = [](Team& team) {
    const std::string own = team.rank() == 1 ? "" : "of " + std::to_string(team.rank());
    EXPECT_THAT(team.exchange(own, {}), ElementsAre("of 0", "", "of 2"));
    EXPECT_TRUE(team.all_give("same", {}));
    EXPECT_FALSE(team.all_give(team.rank() == 2 ? "other" : "same", {}));
  };
  EXPECT_THAT(run_team(3, part), Each(""));
}

TEST(Team, DoesEachTaskOnceAndCollectsThemInOrderWhenDone) {
  for (const int ranks : {1, 2, 5}) {
    std::array<std::vector<std::atomic<int>>, 3> rounds{
        std::vector<std::atomic<int>>(37), {}, std::vector<std::atomic<int>>(3)};
    const auto part = [&](Team& team) {
      for (std::vector<std::atomic<int>>& times_done : rounds) {
        std::uint64_t collected = 0;
        team.share(
            times_done.size(), [&](std::uint64_t task, const Progress&) { ++times_done.at(task); }, {},
            [&](std::uint64_t task) {
              EXPECT_EQ(task, collected++);
              EXPECT_EQ(times_done.at(task), 1);
            });
        EXPECT_EQ(collected, team.leads() ? times_done.size() : 0);
        for (const std::atomic<int>& times : times_done) EXPECT_EQ(times, 1);
      }
    };
    EXPECT_THAT(run_team(ranks, part), Each(""));
  }
}

TEST(Team, ABusyRankHoldsUpNoOtherTask) {
  for (const int slow : {0, 1}) {
    std::atomic<int> done = 0;
    std::atomic<bool> slow_has_begun = false;
    const auto part = [&](Team& team) {
      const auto work = [&](std::uint64_t, const Progress&) {
        if (team.rank() == slow) slow_has_begun = true;
        wait_until("the other rank",
                   [&] { return team.rank() == slow ? done == 19 : slow_has_begun.load(); });
        ++done;
      };
      team.share(20, work, {});
    };
    EXPECT_THAT(run_team(2, part), Each(""));
    EXPECT_EQ(done, 20);
  }
}

TEST(Team, TheLeaderIsToldHowFarAllRanksAre) {
  std::atomic<double> told = 0;
  std::atomic<bool> seen = false;
  const auto part = [&](Team& team) {
    const auto work = [&](std::uint64_t task, const Progress& progress) {
      wait_until("the sum", [&] {
        progress.advance(task == 0 ? 0.25 : 0.5);
        if (told == 0.375) seen = true;
        return seen.load();
      });
    };
    team.share(2, work, {{}, [&](double fraction) { told = team.leads() ? fraction : -1; }});
  };
  EXPECT_THAT(run_team(2, part), Each(""));
  EXPECT_EQ(told, 1);
}

TEST(Team, OneRanksFailureStopsTheOthersInTheirWork) {
  for (const int failing : {0, 2}) {
    const auto part = [&](Team& team) {
      const auto work = [&](std::uint64_t, const Progress& progress) {
        if (team.rank() == failing) throw InputError("The disk is full.");
        wait_until("the stop", [&] { return progress.stop.stop_requested(); });
      };
      team.share(9, work, {});
      ADD_FAILURE() << "The job looked finished.";
    };
    EXPECT_THAT(run_team(3, part), Each("The disk is full."));
  }
}

TEST(Team, AFailureWhileCollectingOrBeforeSharingEndsTheJob) {
  const Team::Work idle = [](std::uint64_t, const Progress&) {};
  EXPECT_THAT(
      run_team(3, [&](Team& team) { team.share(9, idle, {}, [](std::uint64_t) { throw Error("Late."); }); }),
      Each("Late."));
  const auto fail_early = [&](Team& team) {
    if (team.rank() == 1) throw Error("Early.");
    team.share(9, idle, {});
  };
  EXPECT_THAT(run_team(3, fail_early), Each("Early."));
  EXPECT_THAT(run_team(2, [&](Team& team) { team.share(4 + team.rank(), idle, {}); }),
              Each(::testing::HasSubstr("do not agree")));
}

}  // namespace
}  // namespace pitchlight::testing
