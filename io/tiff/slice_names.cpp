#include "io/tiff/slice_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/text.hpp"

namespace pitchlight::io {
namespace {

constexpr std::string_view digits = "0123456789";

// words[0] numbers[0] words[1] ... words.back(), in lower case and without the extension.
struct Name {
  std::filesystem::path path;
  std::vector<std::string> words, numbers;
};

Name take_apart(const std::filesystem::path& path) {
  const std::string stem = lower_case(stem_of(path));
  Name name{path};
  for (std::size_t at = 0;;) {
    const std::size_t start = stem.find_first_of(digits, at);
    name.words.push_back(stem.substr(at, start - at));
    if (start == std::string::npos) return name;
    at = std::min(stem.find_first_not_of(digits, start), stem.size());
    name.numbers.push_back(stem.substr(start, at - start));
  }
}

std::size_t variety(const std::vector<Name>& names, std::size_t field) {
  std::set<std::string_view> values;
  for (const Name& name : names) values.insert(name.numbers[field]);
  return values.size();
}

// The number that varies and follows a z or, failing that, the first of those that vary most.
std::size_t slice_field(const std::vector<Name>& names) {
  std::vector<std::pair<bool, std::size_t>> ranks;
  for (std::size_t field = 0; field < names.front().numbers.size(); ++field) {
    const std::size_t values = variety(names, field);
    ranks.emplace_back(values > 1 && trimmed(names.front().words[field], "_-= ").ends_with('z'), values);
  }
  return std::ranges::max_element(ranks) - ranks.begin();
}

void add_groups(const std::vector<Name>& names, std::vector<NumberedFiles>& groups) {
  if (names.front().numbers.empty()) {
    for (const Name& name : names) groups.push_back({name.path.filename().string(), {name.path}});
    return;
  }
  const std::size_t slice = slice_field(names);
  // Where that number tells all the files apart, the others, such as a time of day, part nothing.
  const bool one_group = variety(names, slice) == names.size();
  std::map<std::string, NumberedFiles> by_pattern;
  for (const Name& name : names) {
    const Name& model = one_group ? names.front() : name;
    std::string pattern = model.words.front();
    for (std::size_t i = 0; i < model.numbers.size(); ++i)
      pattern += (i == slice ? "N" : model.numbers[i]) + model.words[i + 1];
    NumberedFiles& group = by_pattern[pattern];
    group.pattern = pattern;
    group.files.push_back(name.path);
    group.numbers.push_back(to_count(name.numbers[slice]).value_or(0));
  }
  for (auto& [pattern, group] : by_pattern) groups.push_back(std::move(group));
}

}  // namespace

std::vector<NumberedFiles> group_by_name(const Paths& files) {
  std::map<std::vector<std::string>, std::vector<Name>> families;
  for (const auto& file : files) {
    Name name = take_apart(file);
    families[name.words].push_back(std::move(name));
  }
  if (families.size() == files.size()) return {{"all", files}};
  std::vector<NumberedFiles> groups;
  for (const auto& [words, names] : families) add_groups(names, groups);
  return groups;
}

void check_no_gap(const NumberedFiles& group) {
  const std::vector<std::uint64_t>& numbers = group.numbers;
  std::uint64_t step = UINT64_MAX;
  for (std::size_t i = 1; i < numbers.size(); ++i) step = std::min(step, numbers[i] - numbers[i - 1]);
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    if (numbers[i] - numbers[i - 1] == step && step != 0) continue;
    if (step == 0 && numbers[i] != numbers[i - 1]) continue;
    refuse(folder_of(group.files[i]),
           fmt::format("The slices {} {} and {}.",
                       step == 0 ? "have one number twice, in" : "have a gap between",
                       group.files[i - 1].filename().string(), group.files[i].filename().string()));
  }
}

}  // namespace pitchlight::io
