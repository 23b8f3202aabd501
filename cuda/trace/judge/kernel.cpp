#include "cuda/trace/judge/kernel.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "copy3d/type_names.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::size_t longest_name = 120;

}  // namespace

std::optional<copy3d::Format> Kernel::Parameter::element() const {
  if (!is_pointer()) return std::nullopt;
  return copy3d::format_named(std::string_view(type).substr(0, type.rfind(is_read_only() ? " const*" : "*")));
}

Kernel::Kernel(const std::string& symbol) : name(symbol) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
      &std::free);
  if (demangled) name = demangled.get();
  // From the right, since the name can hold brackets too.
  int depth = 0;
  for (std::size_t end = name.size() - 1, at = end; demangled && name.ends_with(')') && at-- > 0;) {
    const char letter = name[at];
    if (letter == ')' || letter == '>') ++depth;
    if (letter == '(' || letter == '<') --depth;
    if (depth > 0 || (depth == 0 && letter != ',')) continue;
    const std::size_t start = at + (letter == ',' ? 2 : 1);
    if (start < end) parameters.push_back({name.substr(start, end - start)});
    end = at;
    if (depth == 0) continue;
    name.resize(at);
    break;
  }
  std::ranges::reverse(parameters);
  for (const std::string_view prefix : {"void ", "(anonymous namespace)::"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  if (name.size() > longest_name) name.replace(longest_name, name.size(), "...");
}

}  // namespace pitchlight::trace
