#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pitchlight::json {

// A place in a parsed document. A value that is missing or of the wrong kind throws an InputError that names
// the place: "camera.eye[2] must be a number".
class Field {
 public:
  // Takes comments and trailing commas, which ParaView's own presets have.
  static Field parse(std::string_view text);

  Field operator[](std::string_view key) const;
  std::optional<Field> find(std::string_view key) const;  // Empty for a missing or null member.
  void refuse_unread() const;  // Any member, at any depth, that was never looked for.

  bool is_list() const;
  bool is_object() const;
  bool is_text() const;
  bool is_number() const;
  std::vector<std::string> keys() const;  // Of an object.
  std::vector<Field> items() const;
  std::vector<Field> items(std::size_t count) const;

  bool flag() const;  // Also 0 or 1.
  double number() const;
  double number(double least, double most) const;
  std::uint64_t count() const;
  std::size_t index(std::size_t items) const;  // A count that is less than `items`.
  std::string written() const;                 // A number, true or false, as text that loses no digit.
  std::string text() const;
  std::string bytes() const;  // As json::bytes wrote them.
  glm::dvec3 vector() const;
  glm::dvec3 vector(double least, double most) const;

  // For members that may be left out.
  bool flag_or(std::string_view key, bool fallback) const;
  std::vector<Field> items_of(std::string_view key) const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  struct Document;

  Field(std::shared_ptr<Document> document, const void* node, std::string place)
      : document_(std::move(document)), node_(node), place_(std::move(place)) {}

  std::shared_ptr<Document> document_;
  const void* node_;  // Untyped, to keep the parser's header in one file.
  std::string place_;
};

// The names of the top object's members, or of those of the objects in a top list. In text that is broken,
// those before the fault.
std::set<std::string> top_level_keys(std::string_view text);

// Throws an InputError that says so for a file's content that is not UTF-8.
void require_utf8(std::string_view text);

}  // namespace pitchlight::json
