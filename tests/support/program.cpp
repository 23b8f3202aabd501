#include "tests/support/program.hpp"

#include "tests/support/background.hpp"

namespace pitchlight::testing {

Outcome run(const std::vector<std::string>& words) {
  return Background(words).wait();
}

std::filesystem::path pitchlight_path() {
  const std::filesystem::path folder = own_executable().parent_path();
  return exists(folder / "pitchlight") ? folder / "pitchlight" : folder.parent_path() / "pitchlight";
}

Outcome run_pitchlight(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), pitchlight_path());
  return run(arguments);
}

}  // namespace pitchlight::testing
