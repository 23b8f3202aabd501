#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/gui/window_driver.hpp"
#include "tests/support/ball_file.hpp"

namespace pitchlight::testing {
namespace {

double host_mib(pid_t program) {
  const std::string status = read_file("/proc/" + std::to_string(program) + "/status");
  return std::stod(status.substr(status.find("RssAnon:") + 8)) / 1024;
}

// Of the whole card, so run nothing else on it.
double gpu_mib() {
  return std::stod(run({"nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"}).out);
}

TEST(Soak, TheWindowsMemoryStaysFlat) {
  const char* rounds = std::getenv("PITCHLIGHT_SOAK_ROUNDS");
  if (rounds == nullptr) GTEST_SKIP() << "It takes minutes. Set PITCHLIGHT_SOAK_ROUNDS=1200.";
  const bool on_gpu = run_pitchlight({"doctor"}).out.find("uploaded, verified") != std::string::npos;
  const Scratch scratch;
  WindowDriver window({ball::write(scratch)}, {900, 640});
  const auto run_rounds = [&](int count) {
    constexpr std::array modes{"MIP", "Surface", "Mean", "Volume"};
    for (int round = 0; round < count; ++round) {
      window.send({"key", "--delay", "0", "F5", "Escape", "F5"});  // Load, cancel, and load to the end.
      window.resize({901 + round * 37 % 300, 641 + round * 53 % 200});
      window.click(modes.at(round % modes.size()));
      EXPECT_EQ(window.text_after("failure "), "");
    }
    window.resize({900, 640});
    window.click(modes.back());
    return std::pair(host_mib(window.pid()), on_gpu ? gpu_mib() : 0);
  };
  const auto warm = run_rounds(20), last = run_rounds(std::stoi(rounds));
  std::printf("Host %.1f to %.1f MiB, GPU %.0f to %.0f MiB.\n", warm.first, last.first, warm.second,
              last.second);
  EXPECT_LT(last.first - warm.first, 32);
  EXPECT_LT(last.second - warm.second, 32);
  EXPECT_EQ(window.quit().status, 0);
}

}  // namespace
}  // namespace pitchlight::testing
