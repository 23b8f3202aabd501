#pragma once

#include <filesystem>

namespace pitchlight::io {

// The folder "pitchlight" in the one that an XDG `variable` names, or else in `below_home`. Empty for a user
// with neither.
std::filesystem::path user_folder(const char* variable, const std::filesystem::path& below_home);

// Creates what is missing of `folder`, for its owner alone. A failure shows when a file is written there.
void create_private_folders(const std::filesystem::path& folder);

}  // namespace pitchlight::io
