#pragma once

#include <optional>
#include <string_view>

#include "render/scene.hpp"

// The words and limits that scene files and flags share.
namespace pitchlight {

inline constexpr double most_light_strength = 100, widest_key_light = 90, most_exposure_stops = 16;

constexpr std::string_view name_of(Colouring colouring) {
  if (colouring == Colouring::transfer) return "values";
  return colouring == Colouring::rgb ? "rgb" : "labels";
}

constexpr std::optional<Colouring> colouring_named(std::string_view name) {
  for (const Colouring colouring : {Colouring::transfer, Colouring::rgb, Colouring::labels}) {
    if (name_of(colouring) == name) return colouring;
  }
  return std::nullopt;
}

constexpr std::string_view name_of(ToneMap tone_map) {
  return tone_map == ToneMap::filmic ? "filmic" : "none";
}

constexpr std::optional<ToneMap> tone_map_named(std::string_view name) {
  for (const ToneMap tone_map : {ToneMap::filmic, ToneMap::none}) {
    if (name_of(tone_map) == name) return tone_map;
  }
  return std::nullopt;
}

}  // namespace pitchlight
