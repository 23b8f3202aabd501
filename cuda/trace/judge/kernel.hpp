#pragma once

#include <optional>
#include <string>
#include <vector>

#include "copy3d/texture_rules.hpp"

namespace pitchlight::trace {

// What a C++ kernel's symbol says of it. That of an extern "C" kernel gives only the name.
struct Kernel {
  struct Parameter {
    std::string type;  // "float const*"

    bool is_pointer() const { return type.ends_with('*'); }
    bool is_read_only() const { return type.ends_with("const*"); }
    std::optional<copy3d::Format> element() const;  // Of a pointer.
  };

  explicit Kernel(const std::string& symbol);

  std::string name;
  std::vector<Parameter> parameters;
};

}  // namespace pitchlight::trace
