#include "io/formats/text_header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"

namespace pitchlight::io {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Without a comment, quotes, or the no-break spaces that come with text copied from a web page.
std::string bare(std::string_view spelled) {
  std::string text(spelled.substr(0, std::min(spelled.find('#'), spelled.find("//"))));
  for (std::size_t at = 0; (at = text.find("\xc2\xa0", at)) != std::string::npos;) text.replace(at, 2, "  ");
  return std::string(trimmed(text, " \t\""));
}

}  // namespace

Lines::Lines(std::string_view text) : text_(text) {
  if (text.starts_with(byte_order_mark)) position_ = byte_order_mark.size();
  // Decided once, because binary data after a header may begin with either byte.
  const std::size_t end = text.find_first_of("\r\n");
  bare_returns_ = end != std::string_view::npos && text[end] == '\r' && !text.substr(end).starts_with("\r\n");
}

std::optional<std::string_view> Lines::next() {
  if (position_ >= text_.size()) return std::nullopt;
  const std::string_view rest = text_.substr(position_);
  const std::string_view line = rest.substr(0, rest.find(bare_returns_ ? '\r' : '\n'));
  skip(line.size() + 1);
  return trimmed(line);
}

void Lines::skip(std::uint64_t bytes) {
  position_ += std::min(bytes, text_.size() - position_);
}

Fields::Fields(std::filesystem::path path, Lines& lines, std::string_view last) : path_(std::move(path)) {
  while (const auto line = lines.next()) {
    const std::size_t separator = line->find_first_of("=:");
    if (separator == std::string_view::npos || line->starts_with('#')) continue;
    const std::string key = lower_case(bare(line->substr(0, separator)));
    values_[key] = trimmed(line->substr(separator + 1));
    if (!last.empty() && key == lower_case(last)) break;
  }
}

std::optional<std::string> Fields::find(std::string_view keys) const {
  for (const std::string_view key : split(keys)) {
    if (const auto found = values_.find(lower_case(key)); found != values_.end()) return found->second;
  }
  return std::nullopt;
}

std::string Fields::text(std::string_view keys) const {
  const auto value = find(keys);
  if (!value || value->empty()) refuse(path_, fmt::format("The header has no {}.", split(keys).front()));
  return *value;
}

std::string Fields::word(std::string_view keys) const {
  const std::string value = bare(find(keys).value_or(""));
  const auto words = split(value);
  return words.empty() ? "" : lower_case(words.front());
}

std::vector<double> Fields::numbers(std::string_view keys, std::size_t count) const {
  const std::string value = text(keys);
  std::string plain = bare(value);
  // Where blanks already give the right count, a comma within a number is a decimal one.
  const auto words = split(plain);
  if (words.size() == count && std::ranges::none_of(words, [](auto word) { return word.ends_with(','); })) {
    std::ranges::replace(plain, ',', '.');
  }
  std::vector<double> numbers = to_numbers(plain, " \t,");
  if (numbers.size() != count) {
    refuse(path_, fmt::format("{} should be {} number(s), but is \"{}\".", split(keys).front(), count,
                              value.substr(0, 80)));
  }
  return numbers;
}

double Fields::number(std::string_view keys, double otherwise) const {
  return has(keys) ? numbers(keys, 1).front() : otherwise;
}

}  // namespace pitchlight::io
