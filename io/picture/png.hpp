#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "render/base/image.hpp"

namespace pitchlight {

struct PngOptions {
  bool alpha = false;
  std::string scene;  // A scene file's text, to be carried in the picture.
};

// Writes a PNG a band of rows at a time, so that the whole picture need not be in memory. Nothing appears
// under the file's name until finish().
class PngWriter {
 public:
  PngWriter(const std::filesystem::path& path, ImageSize size, const PngOptions& options);
  ~PngWriter();

  void append(const Image& band);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void write_png(const std::filesystem::path& path, const Image& image, const PngOptions& options = {});

// Throws InputError for a file that is damaged, or not of that size.
Image read_png_pixels(const std::filesystem::path& path, ImageSize size);

// Empty for a file that is not a PNG, or that carries no scene.
std::optional<std::string> read_png_scene(const std::filesystem::path& path);

}  // namespace pitchlight
