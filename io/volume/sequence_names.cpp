#include "io/volume/sequence_names.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/base/numbered_names.hpp"
#include "io/base/text.hpp"
#include "io/volume/open_volume.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

// Names with the same words, each family in the order of its numbers. 0.25 comes before 0.5, unless reading
// decimals would make run1.1 and run1.10 one step.
std::vector<std::vector<NumberedName>> families_of(const Paths& paths, bool decimals = true) {
  std::map<std::vector<std::string>, std::vector<NumberedName>> by_words;
  for (const fs::path& path : paths) {
    NumberedName name = take_apart(path, path.filename().string(), decimals);
    by_words[name.words].push_back(std::move(name));
  }
  std::vector<std::vector<NumberedName>> families;
  for (auto& [words, names] : by_words) {
    std::ranges::sort(names, [](const NumberedName& a, const NumberedName& b) {
      return std::tie(a.values, a.path) < std::tie(b.values, b.path);
    });
    if (decimals && std::ranges::adjacent_find(names, {}, &NumberedName::values) != names.end())
      return families_of(paths, false);
    families.push_back(std::move(names));
  }
  return families;
}

bool marks_time(std::string_view word) {
  const std::string before = lower_case(word);
  const std::vector<std::string_view> words = split(before, "_-=. ");
  return !words.empty() && is_one_of(words.back(), "t tp tm time frame step");
}

std::vector<StepFiles> sequences_of(const Paths& paths) {
  std::vector<StepFiles> sequences;
  for (const std::vector<NumberedName>& names : families_of(paths)) {
    if (names.front().numbers.empty()) continue;
    const CountedNames counted = part_family(names, marks_time, "#");
    for (const auto& [pattern, members] : counted.by_pattern) {
      std::multimap<double, fs::path> steps;
      for (const NumberedName& name : members) steps.emplace(name.values[counted.field], name.path);
      sequences.push_back({pattern});
      for (const auto& [value, path] : steps) sequences.back().steps.push_back(path);
    }
  }
  return sequences;
}

Paths entries_of(const fs::path& folder) {
  Paths entries = files_in(folder);
  std::error_code listed_above;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, listed_above)) {
    if (entry.is_directory(listed_above) && !entry.path().filename().string().starts_with('.'))
      entries.push_back(entry.path());
  }
  return entries;
}

// With one # for each run of them and each printf number. It is taken apart, never given to printf.
std::string plain_pattern(const std::string& name) {
  std::string pattern;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::size_t letter = end_of_digits(name, at + 1);
    const bool number = name[at] == '%' && letter < name.size() && name[letter] == 'd';
    if (name[at] != '#' || !pattern.ends_with('#')) pattern += number ? '#' : name[at];
    if (number) at = letter;
  }
  return pattern;
}

bool matches(std::string_view pattern, std::string_view name) {
  std::set<std::size_t> reached{0};
  for (const char wanted : pattern) {
    std::set<std::size_t> next;
    for (const std::size_t at : reached) {
      if (wanted == '*') {
        for (std::size_t end = at; end <= name.size(); ++end) next.insert(end);
        break;
      }
      if (wanted == '#' && end_of_digits(name, at) > at)
        next.insert({end_of_digits(name, at), end_of_decimal(name, at)});
      if (at < name.size() && name[at] == wanted) next.insert(at + 1);
    }
    reached = std::move(next);
  }
  return reached.contains(name.size());
}

}  // namespace

void drop_data_files(Paths& paths) {
  std::set<std::string> headed;
  const auto is_header = [](const fs::path& path) {
    return is_one_of(extension_of(path), ".mhd .nhdr .hdr .dat");
  };
  for (const fs::path& path : paths) {
    if (is_header(path)) headed.insert(stem_of(path));
  }
  std::erase_if(paths,
                [&](const fs::path& path) { return !is_header(path) && headed.contains(stem_of(path)); });
}

bool named_as_volume(const fs::path& path) {
  std::error_code ignored;
  if (is_directory(path, ignored)) return true;
  return !is_one_of(extension_of(path), ".png .bmp .jpg .jpeg .pvd .zip .tar .tgz") &&
         std::ranges::find(volume_extensions(), extension_of(path)) != volume_extensions().end();
}

bool is_sequence_pattern(const fs::path& path) {
  std::error_code unreachable;
  return plain_pattern(path.filename().string()).find_first_of("#*") != std::string::npos &&
         !exists(path, unreachable) && is_directory(folder_of(path), unreachable);
}

StepFiles steps_matching(const fs::path& pattern) {
  StepFiles found{plain_pattern(pattern.filename().string()), entries_of(folder_of(pattern))};
  Paths& steps = found.steps;
  std::erase_if(steps,
                [&](const fs::path& path) { return !matches(found.pattern, path.filename().string()); });
  drop_data_files(steps);
  if (std::ranges::any_of(steps, named_as_volume)) std::erase_if(steps, std::not_fn(named_as_volume));
  std::ranges::sort(steps, natural_less,
                    [](const fs::path& path) -> std::string_view { return path.native(); });
  if (const auto families = families_of(steps); families.size() == 1)
    std::ranges::transform(families.front(), steps.begin(), &NumberedName::path);
  return found;
}

StepFiles steps_around(const fs::path& member) {
  for (StepFiles& sequence : sequences_of(entries_of(folder_of(member)))) {
    if (std::ranges::find(sequence.steps, member.filename(), &fs::path::filename) != sequence.steps.end())
      return std::move(sequence);
  }
  return {member.filename().string(), {member}};
}

std::vector<StepFiles> sequences_in(const fs::path& folder, bool any_name) {
  Paths entries = entries_of(folder);
  drop_data_files(entries);
  const auto runs = [&] {
    std::vector<StepFiles> sequences = sequences_of(entries);
    std::erase_if(sequences, [](const StepFiles& sequence) { return sequence.steps.size() < 2; });
    return sequences;
  };
  std::vector<StepFiles> all = any_name ? runs() : std::vector<StepFiles>();
  std::erase_if(entries, std::not_fn(named_as_volume));
  std::vector<StepFiles> named = runs();
  return named.empty() ? all : named;
}

}  // namespace pitchlight::io
