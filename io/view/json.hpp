#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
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
  void allow_only(std::initializer_list<std::string_view> keys) const;

  bool is_list() const;
  bool is_object() const;
  bool is_text() const;
  std::vector<Field> items() const;
  std::vector<Field> items(std::size_t count) const;

  bool flag() const;  // Also 0 or 1.
  double number() const;
  double number(double least, double most) const;
  std::uint64_t count() const;
  std::string text() const;
  glm::dvec3 vector() const;
  glm::dvec3 vector(double least, double most) const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  Field(std::shared_ptr<const void> node, std::string place)
      : node_(std::move(node)), place_(std::move(place)) {}

  std::shared_ptr<const void> node_;  // Untyped, to keep the parser's header in one file.
  std::string place_;
};

// Each returns JSON text, laid out for people: one line for a list(), a line an entry for the others.
using Members = std::vector<std::pair<std::string_view, std::string>>;
std::string flag(bool value);
std::string number(double value);  // The shortest that reads back exactly.
std::string text(std::string_view value);
std::string list(std::initializer_list<double> values);
std::string list(glm::dvec3 values);
std::string rows(const std::vector<std::string>& entries);
std::string object(const Members& members);

}  // namespace pitchlight::json
