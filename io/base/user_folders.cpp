#include "io/base/user_folders.hpp"

#include <sys/stat.h>

#include <cstdlib>

namespace pitchlight::io {

namespace fs = std::filesystem;

fs::path user_folder(const char* variable, const fs::path& below_home) {
  const auto path_in = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value == nullptr ? "" : value);
  };
  if (path_in(variable).is_absolute()) return path_in(variable) / "pitchlight";
  return path_in("HOME").is_absolute() ? path_in("HOME") / below_home / "pitchlight" : "";
}

void create_private_folders(const fs::path& folder) {
  fs::path part;
  for (const fs::path& name : folder) mkdir((part /= name).c_str(), S_IRWXU);
}

}  // namespace pitchlight::io
