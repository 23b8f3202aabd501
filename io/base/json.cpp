#include "io/base/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "io/base/json_writer.hpp"
#include "io/base/text.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::json {
namespace {

using Node = nlohmann::json;

const Node& node_of(const void* node) {
  return *static_cast<const Node*>(node);
}

// Where the string or comment that begins at `at` has its last letter. `at` itself if none begins there.
std::size_t end_of_token(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return std::min(text.find_first_of("\r\n", at), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size()) + 1;
  if (!rest.starts_with('"')) return at;
  for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
  return at;
}

// The library refuses them. They are blanked out, so that its line and column numbers still hold.
std::string without_trailing_commas(std::string_view original) {
  std::string text(original);
  std::size_t comma = std::string::npos;
  for (std::size_t i = 0; i < text.size(); i = end_of_token(text, i) + 1) {
    if (text[i] == '/' || io::blanks.find(text[i]) != std::string_view::npos) continue;
    if (comma != std::string::npos && (text[i] == ']' || text[i] == '}')) text[comma] = ' ';
    comma = text[i] == ',' ? i : std::string::npos;
  }
  return text;
}

class KeyCollector final : public Node::json_sax_t {
 public:
  std::set<std::string> keys;

  bool key(std::string& name) override {
    if (open_objects_ == 1) keys.insert(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return ++open_objects_ > 0; }
  bool end_object() override { return open_objects_-- > 0; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*written*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Node::binary_t& /*value*/) override { return true; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Node::exception& /*error*/) override {
    return false;
  }

 private:
  std::size_t open_objects_ = 0;
};

}  // namespace

struct Field::Document {
  Node root;
  std::unordered_set<const Node*> read;
};

Field Field::parse(std::string_view text) {
  try {
    const auto document = std::make_shared<Document>();
    document->root = Node::parse(without_trailing_commas(text), nullptr, true, true);
    return {document, &document->root, ""};
  } catch (const Node::exception& error) {
    require_utf8(text);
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
  document_->read.insert(&*member);
  return Field(document_, &*member, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key));
}

Field Field::operator[](std::string_view key) const {
  if (std::optional<Field> member = find(key)) return *std::move(member);
  Field(document_, node_, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key)).refuse("is missing");
}

// It goes only as deep as the reader went.
void Field::refuse_unread() const {
  if (is_list() && !node_of(node_).empty() && node_of(node_).front().is_object()) {
    for (const Field& item : items()) item.refuse_unread();
  }
  if (!is_object()) return;
  for (const auto& member : node_of(node_).items()) {
    if (member.value().is_null()) continue;
    if (!document_->read.contains(&member.value()))
      refuse(fmt::format("has the unknown field \"{:.60}\"", member.key()));
    (*this)[member.key()].refuse_unread();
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

bool Field::is_number() const {
  return node_of(node_).is_number();
}

std::vector<std::string> Field::keys() const {
  if (!is_object()) refuse("must be an object");
  std::vector<std::string> names;
  for (const auto& member : node_of(node_).items()) names.push_back(member.key());
  return names;
}

std::vector<Field> Field::items() const {
  if (!is_list()) refuse("must be a list");
  std::vector<Field> fields;
  for (const Node& item : node_of(node_))
    fields.push_back({document_, &item, fmt::format("{}[{}]", place_, fields.size())});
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

std::size_t Field::index(std::size_t items) const {
  if (count() >= items) refuse(fmt::format("must be less than {}", items));
  return count();
}

std::string Field::written() const {
  if (!is_number() && !node_of(node_).is_boolean()) refuse("must be a number");
  return node_of(node_).dump();
}

std::string Field::text() const {
  if (!is_text()) refuse("must be text in quotes");
  return node_of(node_).get<std::string>();
}

std::string Field::bytes() const {
  if (!is_list()) return text();
  std::string name;
  for (const Field& byte : items()) {
    byte.number(1, 255);
    name += static_cast<char>(byte.count());
  }
  return name;
}

glm::dvec3 Field::vector() const {
  constexpr double far = 1e100;  // Squared lengths stay finite.
  return vector(-far, far);
}

glm::dvec3 Field::vector(double least, double most) const {
  const std::vector<Field> parts = items(3);
  return {parts[0].number(least, most), parts[1].number(least, most), parts[2].number(least, most)};
}

bool Field::flag_or(std::string_view key, bool fallback) const {
  const auto member = find(key);
  return member ? member->flag() : fallback;
}

std::vector<Field> Field::items_of(std::string_view key) const {
  const auto member = find(key);
  return member ? member->items() : std::vector<Field>();
}

std::set<std::string> top_level_keys(std::string_view text) {
  KeyCollector collector;
  Node::sax_parse(without_trailing_commas(text), &collector, Node::input_format_t::json, true, true);
  return std::move(collector.keys);
}

void require_utf8(std::string_view text) {
  // Zero bytes are the mark of UTF-16.
  if (text.find('\0') != std::string_view::npos || !io::is_utf8(text))
    throw InputError("not UTF-8 text. Save it as UTF-8.");
}

Value list(glm::dvec3 values) {
  return {values.x, values.y, values.z};
}

Value bytes(std::string_view name) {
  if (io::is_utf8(name)) return name;
  return std::vector<unsigned char>(name.begin(), name.end());
}

std::string to_text(const Value& value, Layout layout) {
  return value.dump(layout == Layout::indented ? 2 : -1, ' ', false, Value::error_handler_t::replace) + "\n";
}

}  // namespace pitchlight::json
