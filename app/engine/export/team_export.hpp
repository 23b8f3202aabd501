#pragma once

#include "app/engine/export/export.hpp"
#include "os/team/team.hpp"

namespace pitchlight {

// Writes what export_scene would, with the ranks sharing the frames of a film or the strips of a picture.
// What is drawn is kept in the folder OUT.unfinished until all is there, so the same job can go on after a
// failure.
Lease export_with_team(Team& team, Renderer& renderer, Lease lease, SceneFile file,
                       const ExportOptions& options, const Progress& progress);

}  // namespace pitchlight
