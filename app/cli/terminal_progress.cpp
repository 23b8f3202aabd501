#include "app/cli/terminal_progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

namespace pitchlight::cli {
namespace {

sigset_t ending_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

TerminalProgress::TerminalProgress() {
  const sigset_t signals = ending_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  listener_ = std::jthread([this, signals](const std::stop_token& done) {
    int signal = 0;
    while (sigwait(&signals, &signal) == 0 && !done.stop_requested()) {
      if (!cancel_.request_stop()) _exit(128 + signal);  // The second time, at once.
    }
  });
}

TerminalProgress::~TerminalProgress() {
  listener_.request_stop();
  pthread_kill(listener_.native_handle(), SIGINT);
  listener_.join();
  const sigset_t signals = ending_signals();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  if (line_open_) std::fputs("\r\033[K", stderr);
}

Progress TerminalProgress::stage(const std::string& name) {
  return {cancel_.get_token(), [this, name](double fraction) { show(name, fraction); }};
}

void TerminalProgress::show(const std::string& name, double fraction) {
  using namespace std::chrono_literals;
  const std::scoped_lock lock(mutex_);
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_at_ < (terminal ? 200ms : 10s)) return;  // A log gets a line now and then.
  shown_at_ = now;
  line_open_ = terminal;
  const std::string line = fmt::format("{} {:.0f}%", name, 100 * fraction);
  std::fputs((terminal ? "\r\033[K" + line + " (Ctrl+C cancels)" : line + "\n").c_str(), stderr);
}

}  // namespace pitchlight::cli
