#pragma once

#include "app/session/session.hpp"

// What the window's controls for added volumes and for placement do. None of it throws.
namespace pitchlight {

void add_volume(Session& session, const std::filesystem::path& path, const OpenOptions& options = {});
// Of the channels of the volume in the editor, which it hides.
void add_magnitude(Session& session);
void remove_layer(Document& document, const Layer& layer);

// A placement that would part the volume from the rest changes nothing.
void place_volume(Session& session, std::size_t source, const Placement& placement);

void show_side_by_side(Session& session, bool on);

}  // namespace pitchlight
