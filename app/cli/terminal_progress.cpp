#include "app/cli/terminal_progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace pitchlight::cli {

TerminalProgress::~TerminalProgress() {
  if (line_open_) std::fputs("\r\033[K", stderr);
}

Progress TerminalProgress::stage(const std::string& name) {
  if (!shown_) return {cancel_.get_token()};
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
