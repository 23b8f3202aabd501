#include "io/base/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

fs::path uncompressed_name(const fs::path& path) {
  return is_named_compressed(path) ? path.stem() : path.filename();
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

}  // namespace

bool is_named_compressed(const fs::path& path) {
  return is_one_of(lower_case(path.extension().string()), ".gz .bz2");
}

std::string extension_of(const fs::path& path) {
  return lower_case(uncompressed_name(path).extension().string());
}

std::string stem_of(const fs::path& path) {
  return uncompressed_name(path).stem().string();
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

Paths files_in(const fs::path& folder, int depth) {
  Paths files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= depth) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!hidden && entry->is_regular_file(ignored)) files.push_back(entry->path());
    if (files.size() > max_folder_files)
      refuse(folder,
             fmt::format("The folder holds more than the limit of {} files.", grouped(max_folder_files)));
  }
  if (error) refuse(folder, "The folder cannot be listed: " + error.message() + ".");
  std::ranges::sort(
      files, [](const fs::path& a, const fs::path& b) { return natural_less(a.native(), b.native()); });
  return files;
}

std::optional<fs::path> find_beside(const fs::path& path, const std::string& name) {
  if (fs::path exact = path.parent_path() / name; is_file(exact)) return exact;
  const Paths files = files_in(folder_of(path));
  for (const std::string& wanted : {lower_case(name), lower_case(name) + ".gz", lower_case(name) + ".bz2"}) {
    for (const fs::path& file : files) {
      if (lower_case(file.filename().string()) == wanted) return file;
    }
  }
  return std::nullopt;
}

fs::path find_data_file(const fs::path& header, std::string_view name) {
  if (name.size() > PATH_MAX) refuse(header, "The name of its data file is longer than any path.");
  std::string spelled(trimmed(name, " \t\r\n\""));
  std::ranges::replace(spelled, '\\', '/');
  if (fs::path exact = header.parent_path() / spelled; is_file(exact)) return exact;
  const std::string bare = fs::path(spelled).filename().string();
  const auto beside = find_beside(header, bare);
  if (beside && beside->filename().string().size() == bare.size()) return *beside;
  if (const std::size_t comment = name.rfind('#'); comment != std::string_view::npos) {
    return find_data_file(header, name.substr(0, comment));
  }
  refuse(header, fmt::format("Its data file \"{}\" is missing.{}", spelled,
                             beside ? " There is a compressed one: unpack it." : ""));
}

bool is_numbered_pattern(std::string_view line) {
  const auto words = split(line);
  return line.find('%') != std::string_view::npos && words.size() >= 4 && to_number(words.back());
}

Paths find_numbered_files(const fs::path& header, std::string_view line) {
  const std::size_t percent = line.find('%');
  const std::size_t letter = line.find_first_not_of("0123456789.", percent + 1);
  const std::size_t end = std::min(line.find_first_of(blanks, letter), line.size());
  const std::vector<double> range = to_numbers(line.substr(end));
  const auto is_modest = [](double number) { return std::abs(number) < 1e9 && number == std::floor(number); };
  if (letter >= line.size() || !is_one_of(line.substr(letter, 1), "d i u") || range.size() < 3 ||
      range[2] == 0 || !std::ranges::all_of(range, is_modest)) {
    refuse(header,
           fmt::format("Expected data files such as \"slice%03d.raw 1 93 1\", but found \"{}\".", line));
  }
  // The pattern is taken apart, never given to printf.
  const std::string_view width = line.substr(percent + 1, letter - percent - 1);
  const std::uint64_t digits =
      std::min<std::uint64_t>(to_count(trimmed(width.substr(width.find('.') + 1))).value_or(1), 20);
  const auto count = static_cast<std::int64_t>(std::floor((range[1] - range[0]) / range[2])) + 1;
  if (std::cmp_greater(count, max_folder_files))
    refuse(header, fmt::format("It names more than the limit of {} data files.", grouped(max_folder_files)));
  Paths files;
  for (std::int64_t i = 0; i < count; ++i) {
    const auto number = static_cast<std::int64_t>(range[0]) + i * static_cast<std::int64_t>(range[2]);
    files.push_back(find_data_file(header, fmt::format("{}{:0{}}{}", line.substr(0, percent), number, digits,
                                                       line.substr(letter + 1, end - letter - 1))));
  }
  return files;
}

}  // namespace pitchlight::io
