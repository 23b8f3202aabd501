#pragma once

#include "render/kernel/stack_params.hpp"

// The ways in which a Medium comes by its fields. Each has room for so many, layer(i), fetch(i) and labels(),
// and unless it is `usual`, place(i). PagedFields is one more.
namespace pitchlight::kernel {

template <class Fetch>
struct DenseFields {
  static constexpr bool usual = false, simple = false;
  static constexpr int room = most_fields;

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
  static constexpr bool usual = true, simple = false;
  static constexpr int room = few_fields;

  LayerParams layers[few_fields];
  StackTextures<Fetch, few_fields> textures;

  PITCHLIGHT_KERNEL LayerParams layer(int field) const { return as_plain(layers[field]); }
  PITCHLIGHT_KERNEL const Fetch& fetch(int field) const { return textures.fields[field]; }
  PITCHLIGHT_KERNEL const Fetch& labels() const { return textures.labels; }
};

// The same, where the layers are simple, and any labels lie on their grid.
template <class Fetch>
struct SimpleFields : UsualFields<Fetch> {
  static constexpr bool simple = true;

  PITCHLIGHT_KERNEL LayerParams layer(int field) const { return as_simple(this->layers[field]); }
};

}  // namespace pitchlight::kernel
