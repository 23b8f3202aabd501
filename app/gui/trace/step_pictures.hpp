#pragma once

#include "app/gui/display/texture.hpp"
#include "app/gui/trace/step_session.hpp"

namespace pitchlight::gui {

// The source of one write, and its volume before and after, each drawn and sliced.
class StepPictures {
 public:
  StepPictures(const Device& device, std::shared_ptr<const OpenTrace> trace)
      : trace_(trace), session_(device, std::move(trace)) {}

  void draw(std::size_t step);  // Fills the current ImGui window. The step must have a write.
  bool busy() const { return session_.busy(); }

 private:
  void draw_controls(Size3 size, std::uint64_t stride);
  void draw_column(std::size_t column, const StepSession::Shown& shown, ImVec2 size);
  void draw_slice(std::size_t column, const MarkedVolume& volume, std::uint64_t stride, ImVec2 size);

  std::shared_ptr<const OpenTrace> trace_;
  StepSession::Request request_;
  SlicePlace slice_;
  double slice_fraction_ = 0.5;
  std::optional<SlicePlace> uploaded_slice_;
  std::array<Texture, 3> pictures_;
  std::array<Texture, 3> slices_{Texture(Texture::Kind::blocky), Texture(Texture::Kind::blocky),
                                 Texture(Texture::Kind::blocky)};
  StepSession session_;
};

}  // namespace pitchlight::gui
