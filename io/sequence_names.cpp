#include "io/sequence_names.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/open_volume.hpp"
#include "io/text.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

// words[0] numbers[0] words[1] ... words.back()
struct Name {
  fs::path path;
  std::vector<std::string> words, numbers;
  std::vector<double> values;
};

std::size_t end_of_digits(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of(digits, at), text.size());
}

std::size_t end_of_decimal(std::string_view text, std::size_t at) {
  const std::size_t point = end_of_digits(text, at);
  const bool goes_on =
      point < text.size() && text[point] == '.' && end_of_digits(text, point + 1) > point + 1;
  return goes_on ? end_of_digits(text, point + 1) : point;
}

Name take_apart(const fs::path& path, bool decimals) {
  const std::string text = path.filename().string();
  Name name{path};
  for (std::size_t at = 0;;) {
    const std::size_t start = text.find_first_of(digits, at);
    name.words.push_back(text.substr(at, start - at));
    if (start == std::string::npos) return name;
    at = decimals ? end_of_decimal(text, start) : end_of_digits(text, start);
    name.numbers.push_back(text.substr(start, at - start));
    name.values.push_back(to_number(name.numbers.back()).value_or(0));
  }
}

// Names with the same words, each family in the order of its numbers. 0.25 comes before 0.5, unless reading
// decimals would make run1.1 and run1.10 one step.
std::vector<std::vector<Name>> families_of(const Paths& paths, bool decimals = true) {
  std::map<std::vector<std::string>, std::vector<Name>> by_words;
  for (const fs::path& path : paths) {
    Name name = take_apart(path, decimals);
    by_words[name.words].push_back(std::move(name));
  }
  std::vector<std::vector<Name>> families;
  for (auto& [words, names] : by_words) {
    std::ranges::sort(names, [](const Name& a, const Name& b) {
      return std::tie(a.values, a.path) < std::tie(b.values, b.path);
    });
    if (decimals && std::ranges::adjacent_find(names, {}, &Name::values) != names.end())
      return families_of(paths, false);
    families.push_back(std::move(names));
  }
  return families;
}

std::size_t variety(const std::vector<Name>& names, std::size_t field) {
  std::set<std::string_view> seen;
  for (const Name& name : names) seen.insert(name.numbers[field]);
  return seen.size();
}

// The number that varies and follows a word for time or, failing that, the first of those that vary most.
std::size_t time_field(const std::vector<Name>& names) {
  std::vector<std::pair<bool, std::size_t>> ranks;
  for (std::size_t field = 0; field < names.front().numbers.size(); ++field) {
    const std::string before = lower_case(names.front().words[field]);
    const std::vector<std::string_view> words = split(before, "_-=. ");
    const std::size_t values = variety(names, field);
    ranks.emplace_back(values > 1 && !words.empty() && is_one_of(words.back(), "t tp tm time frame step"),
                       values);
  }
  return std::ranges::max_element(ranks) - ranks.begin();
}

// The other numbers, such as a channel's, part a family into sequences, unless time tells all its names
// apart.
std::vector<StepFiles> sequences_of(const Paths& paths) {
  std::vector<StepFiles> sequences;
  for (const std::vector<Name>& names : families_of(paths)) {
    if (names.front().numbers.empty()) continue;
    const std::size_t time = time_field(names);
    const bool one = variety(names, time) == names.size();
    std::map<std::string, std::multimap<double, fs::path>> by_pattern;
    for (const Name& name : names) {
      const Name& model = one ? names.front() : name;
      std::string pattern = model.words.front();
      for (std::size_t i = 0; i < model.numbers.size(); ++i)
        pattern += (i == time ? "#" : model.numbers[i]) + model.words[i + 1];
      by_pattern[pattern].emplace(name.values[time], name.path);
    }
    for (const auto& [pattern, steps] : by_pattern) {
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

// Leaves the headers of pairs such as flow_7.mhd and flow_7.raw.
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
  return is_directory(path, ignored) ||
         std::ranges::find(volume_extensions(), extension_of(path)) != volume_extensions().end();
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
    std::ranges::transform(families.front(), steps.begin(), &Name::path);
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
