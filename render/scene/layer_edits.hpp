#pragma once

#include "render/scene/scene.hpp"

// Changes to a scene's layers that keep its rules.
namespace pitchlight {

// Puts the scan's layer of this channel first. If there is none, the first layer changes to that channel.
void put_channel_first(Scene& scene, std::uint64_t channel);

void remove_channel(Scene& scene, std::uint64_t channel);  // The last one stays.

// After layers have gone: if all that are left are hidden, it shows the scan. If they all lie on one side, it
// ends the second view.
void show_something(Scene& scene);

// True of an added volume's layer until the volume is open, and its values are known.
bool awaits_look(const Layer& layer);

// Gives each layer and each keyframe's look the source that `numbers` has for its old one. Looks of any other
// source are dropped.
void renumber_sources(Scene& scene, const std::map<std::size_t, std::size_t>& numbers);

// Lights and samples every layer as this transfer function says.
void share_lighting(Scene& scene, const TransferFunction& model);

// The colour that a transfer function is known by: its most vivid.
glm::dvec3 tint_of(const TransferFunction& transfer);
// With its colours replaced by shades of one.
TransferFunction tinted(TransferFunction transfer, glm::dvec3 tint);

// Green, magenta, blue, amber and twelve more: the first of them that is far from every colour in use.
glm::dvec3 unused_tint(std::span<const Layer> in_use);

// Lists the label if it is not listed yet.
template <class Value>
void set_label(LabelLook& look, LabelId id, Value Label::* member, std::type_identity_t<Value> value) {
  Label label = look.label(id);
  label.*member = std::move(value);
  look.listed.set(std::move(label));
}

void set_all_visible(LabelLook& look, bool visible);

std::string title_of(const Label& label);  // Its name, or else "Label 7".

}  // namespace pitchlight
