#pragma once

#include <glm/vec2.hpp>

#include <map>
#include <memory>

#include "render/base/image.hpp"
#include "tests/support/background.hpp"

namespace pitchlight::testing {

struct Area {
  glm::dvec2 low, high;

  glm::dvec2 at(glm::dvec2 fractions) const { return low + (high - low) * fractions; }
  glm::dvec2 centre() const { return at({0.5, 0.5}); }
};

// Runs the real program under Xvfb, and works it with real input aimed at its landmarks. Each action returns
// when the window has come to rest, however slow the machine is.
//
// With PITCHLIGHT_TEST_USE_DISPLAY set, it uses the server that DISPLAY names. Run one test at a time there.
class WindowDriver {
 public:
  explicit WindowDriver(const std::vector<std::string>& arguments, ImageSize size = {1280, 720});

  void click(const std::string& landmark) { click(where(landmark).centre()); }
  void click(glm::dvec2 position, int button = 1);
  void drag(glm::dvec2 from, glm::dvec2 to, int button = 1);
  void drag(const std::string& landmark, glm::dvec2 by) {
    drag(where(landmark).centre(), where(landmark).centre() + by);
  }
  void drag_through(const std::vector<glm::dvec2>& points);
  void key(const std::string& chord);   // "ctrl+z"
  void enter(const std::string& text);  // Types it, then Return.
  void drop(const std::filesystem::path& file);
  void resize(ImageSize size);
  void settle();
  void send(const std::vector<std::string>& xdotool_words);  // Without waiting for rest.

  bool shows(const std::string& landmark) const { return landmarks_.contains(landmark); }
  Area where(const std::string& landmark) const;
  // The rest of the first landmark's name that starts so: "failure " gives the error on show. Empty if none.
  std::string text_after(const std::string& prefix) const;
  Image picture(const std::string& landmark);
  long frames();
  pid_t pid() const { return program_->pid(); }
  std::filesystem::path state_folder() const { return scratch_ / "pitchlight"; }

  Outcome quit();
  Outcome finish() { return program_->finish(); }  // Waits for an end that is on its way.

 private:
  bool read_report();
  std::vector<std::string> move_to(glm::dvec2 position) const;

  Scratch scratch_;
  std::unique_ptr<Background> server_, program_;
  std::string window_;
  long frames_ = 0, marks_seen_ = 0, marks_sent_ = 0;
  std::map<std::string, Area> landmarks_;
};

}  // namespace pitchlight::testing
