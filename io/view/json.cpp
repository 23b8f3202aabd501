#include "io/view/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/text.hpp"
#include "render/errors.hpp"

namespace pitchlight::json {
namespace {

using Node = nlohmann::json;

const Node& node_of(const std::shared_ptr<const void>& node) {
  return *static_cast<const Node*>(node.get());
}

// Blanks them out, so that the parser's line and column numbers still hold.
std::string without_trailing_commas(std::string_view original) {
  std::string text(original);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quoted && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && text[i] == ',') {
      const std::size_t next = text.find_first_not_of(io::blanks, i + 1);
      if (next != std::string::npos && (text[next] == ']' || text[next] == '}')) text[i] = ' ';
    }
  }
  return text;
}

std::string block(char open, const std::vector<std::string>& entries, char close) {
  std::string result(1, open);
  for (const std::string& entry : entries) {
    result += result.size() == 1 ? "\n  " : ",\n  ";
    for (const char letter : entry) result += letter == '\n' ? "\n  " : std::string_view(&letter, 1);
  }
  return result + (entries.empty() ? "" : "\n") + close;
}

}  // namespace

Field Field::parse(std::string_view text) {
  try {
    return {std::make_shared<const Node>(Node::parse(without_trailing_commas(text), nullptr, true, true)),
            ""};
  } catch (const Node::exception& error) {
    const std::string_view message = error.what();
    throw InputError("not valid JSON: " + io::printable(message.substr(message.find("] ") + 2, 200)) + ".");
  }
}

void Field::refuse(std::string_view cause) const {
  throw InputError(io::printable(fmt::format("{} {}.", place_.empty() ? "the top level" : place_, cause)));
}

std::optional<Field> Field::find(std::string_view key) const {
  if (!is_object()) refuse("must be an object");
  const auto member = node_of(node_).find(std::string(key));
  if (member == node_of(node_).end() || member->is_null()) return std::nullopt;
  return Field({node_, &*member}, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key));
}

Field Field::operator[](std::string_view key) const {
  if (std::optional<Field> member = find(key)) return *std::move(member);
  Field(node_, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key)).refuse("is missing");
}

void Field::allow_only(std::initializer_list<std::string_view> keys) const {
  if (!is_object()) refuse("must be an object");
  for (const auto& member : node_of(node_).items()) {
    if (std::ranges::find(keys, member.key()) == keys.end())
      refuse(fmt::format("has the unknown field \"{:.60}\"", member.key()));
  }
}

bool Field::is_list() const {
  return node_of(node_).is_array();
}

bool Field::is_object() const {
  return node_of(node_).is_object();
}

bool Field::is_text() const {
  return node_of(node_).is_string();
}

std::vector<Field> Field::items() const {
  if (!is_list()) refuse("must be a list");
  std::vector<Field> fields;
  for (const Node& item : node_of(node_))
    fields.push_back({{node_, &item}, fmt::format("{}[{}]", place_, fields.size())});
  return fields;
}

std::vector<Field> Field::items(std::size_t count) const {
  if (!is_list() || node_of(node_).size() != count) refuse(fmt::format("must be a list of {}", count));
  return items();
}

bool Field::flag() const {
  const Node& node = node_of(node_);
  if (node.is_boolean()) return node.get<bool>();
  if (node != 0 && node != 1) refuse("must be true or false");
  return node == 1;
}

double Field::number() const {
  if (!node_of(node_).is_number()) refuse("must be a number");
  return node_of(node_).get<double>();
}

double Field::number(double least, double most) const {
  const double value = number();
  if (value < least || value > most)
    refuse(fmt::format("must be from {} to {}, but is {}", least, most, value));
  return value;
}

std::uint64_t Field::count() const {
  if (!node_of(node_).is_number_unsigned()) refuse("must be a whole number, 0 or more");
  return node_of(node_).get<std::uint64_t>();
}

std::string Field::text() const {
  if (!is_text()) refuse("must be text in quotes");
  return node_of(node_).get<std::string>();
}

glm::dvec3 Field::vector() const {
  constexpr double far = 1e100;  // Squared lengths stay finite.
  return vector(-far, far);
}

glm::dvec3 Field::vector(double least, double most) const {
  const std::vector<Field> parts = items(3);
  return {parts[0].number(least, most), parts[1].number(least, most), parts[2].number(least, most)};
}

std::string flag(bool value) {
  return value ? "true" : "false";
}

std::string number(double value) {
  return fmt::format("{}", value + 0.0);  // The sum turns -0 into 0.
}

std::string text(std::string_view value) {
  return Node(std::string(value)).dump(-1, ' ', false, Node::error_handler_t::replace);
}

std::string list(std::initializer_list<double> values) {
  std::string result;
  for (const double value : values) result += (result.empty() ? "" : ", ") + number(value);
  return "[" + result + "]";
}

std::string list(glm::dvec3 values) {
  return list({values.x, values.y, values.z});
}

std::string rows(const std::vector<std::string>& entries) {
  return block('[', entries, ']');
}

std::string object(const Members& members) {
  std::vector<std::string> entries;
  for (const auto& [key, value] : members) entries.push_back(text(key) + ": " + value);
  return block('{', entries, '}');
}

}  // namespace pitchlight::json
