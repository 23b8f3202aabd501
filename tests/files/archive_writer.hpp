#pragma once

#include <string>
#include <vector>

namespace pitchlight::testing {

struct ArchiveMember {
  std::string name, content;
  std::string symbolic_link, hard_link;  // What it points to, where it is one.
};

enum class Packer { zip, stored_zip, tar };

std::string packed(const std::vector<ArchiveMember>& members, Packer packer = Packer::zip);

}  // namespace pitchlight::testing
