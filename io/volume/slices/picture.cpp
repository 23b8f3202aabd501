#include "io/volume/slices/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {

bool is_named_as_picture(const std::filesystem::path& path) {
  return is_one_of(lower_case_extension(path), ".png .bmp .jpg .jpeg");
}

Picture read_picture(const std::filesystem::path& path, const WantPixels& want_pixels) {
  const auto within_limits = [&](const Picture& picture) {
    if (std::min(picture.width, picture.height) == 0 ||
        std::max(picture.width, picture.height) > max_voxels_per_side ||
        picture.row_bytes() * picture.height > max_frame_bytes) {
      refuse(path, fmt::format("The picture's {}x{} pixels are none, or more than the limit of {}.",
                               picture.width, picture.height, binary_size(max_frame_bytes)));
    }
    return want_pixels(picture);
  };
  const File file(path);
  const std::string start = file.text(0, 4);
  if (start == "\x89PNG") return read_png(file, within_limits);
  if (start.starts_with("BM")) return read_bmp(file, within_limits);
  if (start.starts_with("\xff\xd8\xff")) return read_jpeg(file, within_limits);
  refuse(
      path,
      start.empty()
          ? "The file is empty (0 bytes)."
          : "The file does not begin as a PNG, BMP or JPEG file does: it is damaged, or in another format.");
}

Picture read_picture_header(const std::filesystem::path& path) {
  return read_picture(path, [](const Picture&) { return false; });
}

}  // namespace pitchlight::io
