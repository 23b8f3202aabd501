#pragma once

#include <map>
#include <utility>

#include "app/gui/display/texture.hpp"
#include "app/session/document.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight::gui {

// Our presets, each shown on the volume that is open.
class PresetGallery {
 public:
  // Draws at most one missing thumbnail, and only if it is given a renderer.
  void draw(Document& document, Renderer* renderer);
  bool take_wants_frame() { return std::exchange(wants_frame_, false); }

 private:
  struct Card {
    TransferFunction transfer;
    Texture thumbnail;
    bool current = false;
  };

  // All that the cards depend on.
  struct Subject {
    std::uint64_t field = 0;
    std::size_t layers = 0;
    bool side_by_side = false;
    glm::dvec3 spacing{0.0};
    std::optional<glm::dvec3> tint;

    bool operator==(const Subject&) const = default;
  };

  void follow_volume(const Document& document);
  void draw_card(std::string_view name, std::string_view title, std::string_view help, float width,
                 Document& document);

  Subject subject_;
  std::filesystem::path path_;
  int group_ = 0;
  std::map<std::string_view, Card> cards_;
  Renderer* renderer_ = nullptr;  // During draw().
  bool wants_frame_ = false;
};

}  // namespace pitchlight::gui
