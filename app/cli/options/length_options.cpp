#include "app/cli/options/length_options.hpp"

#include <fmt/core.h>

#include "render/base/errors.hpp"

namespace pitchlight::cli {

Option LengthOptions::option(std::string name, std::string value_name, std::string help, std::size_t count,
                             std::function<void(const Lengths&)> take) {
  auto set = [this, name, count, take = std::move(take)](const std::string& text) {
    const Lengths lengths = parse_lengths(text, count);
    if (lengths.name_a_unit) with_unit_ = name;
    take(lengths);
  };
  return {std::move(name), std::move(value_name), std::move(help), std::move(set)};
}

Option LengthOptions::point(std::string name, std::string help, std::optional<glm::dvec3>& target) {
  return option(std::move(name), "X,Y,Z", std::move(help), 3,
                [&target](const Lengths& lengths) { target = lengths.point(); });
}

void LengthOptions::check(const VolumeInfo& volume) const {
  if (with_unit_.empty() || volume.in_millimetres) return;
  throw InputError(fmt::format(
      "{} has a unit, but {} names none. Leave it out, or give the volume one, as in --spacing 0.5,0.5,2um.",
      with_unit_, volume.name));
}

}  // namespace pitchlight::cli
