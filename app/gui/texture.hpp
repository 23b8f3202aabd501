#pragma once

#include <imgui.h>

#include "render/image.hpp"

namespace pitchlight::gui {

// An RGBA8 GL texture whose first row is the picture's top, as ImGui's default coordinates expect.
// It is made on first use, and must go before the GL context does.
class Texture {
 public:
  enum class Filter { linear, nearest };

  explicit Texture(Filter filter = Filter::linear) : filter_(filter) {}
  ~Texture();
  Texture(Texture&& other) noexcept;
  Texture& operator=(Texture&& other) noexcept;

  // Binds to GL_TEXTURE_2D with storage of this size. The contents are lost if the size changes.
  void bind(ImageSize size);
  void upload(const Image& image);

  ImageSize size() const { return size_; }
  bool empty() const { return name_ == 0; }
  ImTextureID id() const;

 private:
  Filter filter_;
  unsigned name_ = 0;
  ImageSize size_;
};

}  // namespace pitchlight::gui
