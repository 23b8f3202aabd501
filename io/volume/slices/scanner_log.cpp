#include "io/volume/slices/scanner_log.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/formats/text_header.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_log_bytes = 1 << 20;

// The positive numbers in "Key=value" lines, by their keys in lower case. Programs that resize the slices add
// to the log, so the last counts.
std::map<std::string, double> numbers_in(const fs::path& log) {
  std::string text;
  try {
    text = File(log).text(0, most_log_bytes);
  } catch (const InputError&) {
    return {};  // Any program's log may lie here, and need not be ours to read.
  }
  std::map<std::string, double> numbers;
  for (const std::string_view line : split(text, "\r\n")) {
    const std::size_t sign = line.find('=');
    const double number = sign == std::string_view::npos ? 0 : to_decimal(line.substr(sign + 1)).value_or(0);
    if (number > 0 && std::isfinite(number)) numbers[lower_case(trimmed(line.substr(0, sign)))] = number;
  }
  return numbers;
}

// The acquisition's size is that of the projections, which the reconstruction may have binned.
std::optional<ScannerLog> read_skyscan_log(const fs::path& log, bool is_namesake) {
  const std::map<std::string, double> numbers = numbers_in(log);
  const auto own = numbers.find("pixel size (um)");
  const auto size = own != numbers.end() ? own : numbers.find("image pixel size (um)");
  if (size == numbers.end()) return std::nullopt;
  const auto step = numbers.find("section to section step");
  return ScannerLog{log, is_namesake && own != numbers.end(),
                    glm::dvec3(1, 1, step == numbers.end() ? 1 : step->second) * size->second / 1000.0};
}

}  // namespace

std::optional<ScannerLog> find_scanner_log(const fs::path& slice) {
  const Paths files = files_in(folder_of(slice));
  const std::string name = lower_case(slice.filename().string());
  std::optional<ScannerLog> named;
  std::vector<ScannerLog> others;
  for (const fs::path& file : files) {
    // Those of Nikon, Waygate and VGStudio.
    if (is_one_of(extension_of(file), ".xtekct .pca .pcr .vgi")) others.push_back({file});
    if (extension_of(file) != ".log") continue;
    const bool is_namesake = name.starts_with(lower_case(stem_of(file)));
    std::optional<ScannerLog> log = read_skyscan_log(file, is_namesake);
    if (log && !is_namesake) others.push_back(*log);
    if (log && is_namesake && (!named || stem_of(file).size() > stem_of(named->path).size()))
      named = std::move(log);
  }
  if (named || others.empty()) return named;
  // Slices that were renamed keep their log's size, unless there are logs that disagree.
  if (std::ranges::adjacent_find(others, std::not_equal_to(), &ScannerLog::spacing) != others.end())
    others.front().spacing.reset();
  return others.front();
}

}  // namespace pitchlight::io
