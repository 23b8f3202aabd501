#include "io/tiff/slice_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/numbered_names.hpp"
#include "io/text.hpp"

namespace pitchlight::io {
namespace {

bool marks_slice(std::string_view word) {
  return trimmed(word, "_-= ").ends_with('z');
}

void add_groups(const std::vector<NumberedName>& names, std::vector<NumberedFiles>& groups) {
  if (names.front().numbers.empty()) {
    for (const NumberedName& name : names) groups.push_back({name.path.filename().string(), {name.path}});
    return;
  }
  const CountedNames counted = part_family(names, marks_slice, "N");
  for (const auto& [pattern, members] : counted.by_pattern) {
    NumberedFiles& group = groups.emplace_back(NumberedFiles{pattern});
    for (const NumberedName& name : members) {
      group.files.push_back(name.path);
      group.numbers.push_back(to_count(name.numbers[counted.field]).value_or(0));
    }
  }
}

}  // namespace

std::vector<NumberedFiles> group_by_name(const Paths& files) {
  std::map<std::vector<std::string>, std::vector<NumberedName>> families;
  for (const auto& file : files) {
    NumberedName name = take_apart(file, lower_case(stem_of(file)), false);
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
