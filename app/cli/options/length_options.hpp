#pragma once

#include "app/cli/command.hpp"
#include "app/cli/options/values.hpp"
#include "render/volume/volume_info.hpp"

namespace pitchlight::cli {

// Makes options of lengths, and notes whether any was given with a unit.
class LengthOptions {
 public:
  // This must outlive the option.
  Option option(std::string name, std::string value_name, std::string help, std::size_t count,
                std::function<void(const Lengths&)> take);
  Option point(std::string name, std::string help, std::optional<glm::dvec3>& target);

  void check(const VolumeInfo& volume) const;  // Throws InputError for a unit where the volume has none.

 private:
  std::string with_unit_;  // An option's name.
};

}  // namespace pitchlight::cli
