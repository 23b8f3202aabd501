#pragma once

#include "render/kernel/stack_params.hpp"

// The ways in which a Medium comes by its fields. Each has layer(i), fetch(i) and labels(), and unless it is
// `usual`, place(i). PagedFields is the third.
namespace pitchlight::kernel {

template <class Fetch>
struct DenseFields {
  static constexpr bool usual = false;

  const FieldList* list;
  StackTextures<Fetch> textures;

  PITCHLIGHT_KERNEL const LayerParams& layer(int field) const { return list->layers[field]; }
  PITCHLIGHT_KERNEL const GridPlace& place(int field) const { return list->places[field]; }
  PITCHLIGHT_KERNEL const Fetch& fetch(int field) const { return textures.fields[field]; }
  PITCHLIGHT_KERNEL const Fetch& labels() const { return textures.labels; }
};

inline constexpr int few_fields = 4;

// A few plain, interpolated channels on one grid. They fit in a kernel's parameters, and need no code for the
// rare cases.
template <class Fetch>
struct UsualFields {
  static constexpr bool usual = true;

  LayerParams layers[few_fields];
  StackTextures<Fetch, few_fields> textures;

  PITCHLIGHT_KERNEL LayerParams layer(int field) const { return as_plain(layers[field]); }
  PITCHLIGHT_KERNEL const Fetch& fetch(int field) const { return textures.fields[field]; }
  PITCHLIGHT_KERNEL const Fetch& labels() const { return textures.labels; }
};

}  // namespace pitchlight::kernel
