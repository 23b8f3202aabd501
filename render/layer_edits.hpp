#pragma once

#include <span>

#include "render/scene.hpp"

// Changes to a scene's channels and labels that keep its rules.
namespace pitchlight {

// The selected channel and the others, in order of index.
std::vector<Channel> channels_of(const Scene& scene);

// Makes `index` the selected channel. Where it was one of the others, the picture stays as it is; otherwise
// it takes the selected channel's place and transfer function.
void select_channel(Scene& scene, std::uint64_t index);

void remove_channel(Scene& scene, std::uint64_t index);  // The last one stays.

// Both need a channel that the scene has.
TransferFunction& transfer_of(Scene& scene, std::uint64_t index);
bool& visibility_of(Scene& scene, std::uint64_t index);

// The colour that a transfer function is known by: its most vivid.
glm::dvec3 tint_of(const TransferFunction& transfer);
// With its colours replaced by shades of one.
TransferFunction tinted(TransferFunction transfer, glm::dvec3 tint);

// Green, magenta, blue and amber: the first of them that is far from every colour in use.
glm::dvec3 unused_tint(std::span<const Channel> in_use);

// Lists the label if it is not listed yet. The reference holds until the next one is listed.
Label& listed_label(LabelLook& look, std::int32_t id);
void set_all_visible(LabelLook& look, bool visible);

std::string title_of(const Label& label);  // Its name, or else "Label 7".

}  // namespace pitchlight
