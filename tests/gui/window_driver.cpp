#include "tests/gui/window_driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "tests/gui/x_server.hpp"
#include "tests/support/words.hpp"

namespace pitchlight::testing {
namespace {

std::string first_line(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

}  // namespace

WindowDriver::WindowDriver(const Words& arguments, ImageSize size) {
  if (std::getenv("PITCHLIGHT_TEST_USE_DISPLAY") == nullptr) {
    server_ = std::make_unique<Background>(Words{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24",
                                                 "-nolisten", "tcp", "-noreset", "-r"});
    wait_until("Xvfb", [this] { return server_->out().ends_with('\n') || !server_->running(); });
    if (!server_->running()) throw std::runtime_error("Xvfb ended: " + server_->err());
    setenv("DISPLAY", (":" + first_line(server_->out())).c_str(), 1);
  }
  program_ = std::make_unique<Background>(
      Words{"env", "-u", "WAYLAND_DISPLAY", "PITCHLIGHT_WINDOW_REPORT=" + (scratch_ / "report").string(),
            "XDG_STATE_HOME=" + scratch_.path().string(), pitchlight_path(),
            fmt::format("--window={}x{}", size.width, size.height)} +
      arguments);
  wait_until("the window", [this] { return read_report(); });
  window_ =
      first_line(run({"xdotool", "search", "--onlyvisible", "--pid", std::to_string(program_->pid())}).out);
  // With no window manager, nobody else gives it the keyboard.
  send(Words{"windowmove", window_, "0", "0", "windowfocus", "--sync", window_} + move_to({2, 2}));
  settle();
}

bool WindowDriver::read_report() {
  if (!program_->running()) throw std::runtime_error("the program ended: " + program_->err());
  if (!exists(scratch_ / "report")) return false;
  std::istringstream report(read_file(scratch_ / "report"));
  report >> frames_ >> marks_seen_;
  landmarks_.clear();
  Area area;
  for (std::string name; report >> area.low.x >> area.low.y >> area.high.x >> area.high.y &&
                         std::getline(report.ignore(), name);)
    landmarks_[name] = area;
  return true;
}

void WindowDriver::send(const Words& xdotool_words) {
  const Outcome outcome = run(Words{"xdotool"} + xdotool_words);
  if (outcome.status != 0) throw std::runtime_error("xdotool failed: " + outcome.err);
}

void WindowDriver::settle() {
  send({"key", "--delay", "0", "Pause"});
  ++marks_sent_;
  wait_until("the window to rest", [this] { return read_report() && marks_seen_ >= marks_sent_; });
  marks_sent_ = marks_seen_;  // A key that a stalled machine held down has repeated.
}

Words WindowDriver::move_to(glm::dvec2 position) const {
  return {"mousemove", "--window", window_, std::to_string(std::lround(position.x)),
          std::to_string(std::lround(position.y))};
}

void WindowDriver::click(glm::dvec2 position, int button) {
  send(move_to(position) + Words{"mousedown", std::to_string(button), "mouseup", std::to_string(button)});
  settle();
}

void WindowDriver::drag_through(const std::vector<glm::dvec2>& points) {
  send(move_to(points.front()) + Words{"mousedown", "1"});
  // Moves that come within one frame would count as one.
  for (const glm::dvec2 point : points) {
    send(move_to(point));
    settle();
  }
  send({"mouseup", "1"});
  settle();
}

void WindowDriver::drag(glm::dvec2 from, glm::dvec2 to, int button) {
  send(move_to(from) + Words{"mousedown", std::to_string(button)} + move_to((from + to) / 2.0) + move_to(to) +
       Words{"mouseup", std::to_string(button)});
  settle();
}

void WindowDriver::key(const std::string& chord) {
  send({"key", "--delay", "0", chord});
  settle();
}

void WindowDriver::enter(const std::string& text) {
  send({"type", "--delay", "1", "--", text});
  key("Return");
}

void WindowDriver::drop(const std::filesystem::path& file) {
  drop_file(std::stoul(window_), file);
  settle();
}

void WindowDriver::resize(ImageSize size) {
  send({"windowsize", "--sync", window_, std::to_string(size.width), std::to_string(size.height)});
  settle();
}

Area WindowDriver::where(const std::string& landmark) const {
  if (shows(landmark)) return landmarks_.at(landmark);
  std::string shown;
  for (const auto& [name, area] : landmarks_) shown += name + "; ";
  throw std::runtime_error("the window shows no \"" + landmark + "\", but: " + shown);
}

std::string WindowDriver::text_after(const std::string& prefix) const {
  const auto found = landmarks_.lower_bound(prefix);
  return found != landmarks_.end() && found->first.starts_with(prefix) ? found->first.substr(prefix.size())
                                                                       : "";
}

Image WindowDriver::picture(const std::string& landmark) {
  send(move_to({2, 2}));  // Away from anything with a tooltip.
  settle();
  const Image whole = photograph(std::stoul(window_));
  const glm::ivec2 low = where(landmark).low, high = where(landmark).high;
  Image part({high.x - low.x, high.y - low.y});
  for (int y = low.y; y < high.y; ++y)
    std::copy_n(&whole.at(low.x, y), part.size.width, &part.at(0, y - low.y));
  return part;
}

long WindowDriver::frames() {
  read_report();
  return frames_;
}

Outcome WindowDriver::quit() {
  send({"key", "ctrl+q"});
  return program_->finish();
}

}  // namespace pitchlight::testing
