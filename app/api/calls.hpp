#pragma once

#include "app/cli/measure_command.hpp"
#include "app/cli/mesh_command.hpp"
#include "app/cli/window_command.hpp"
#include "pitchlight/pitchlight.h"

// The library takes the words of the command line, so both have the same settings.
namespace pitchlight::api {

// Those that the commands' own lists do not suit.
std::vector<cli::Option> picture_options(cli::RenderRequest& target);  // With no output, and no film.
std::vector<cli::Option> change_options(
    cli::RenderRequest& target);  // Of those, what can change once it is open.
std::vector<cli::Option> table_options(cli::MeasureRequest& target);
std::vector<cli::Option> surface_options(cli::MeshRequest& target);
std::vector<cli::Option> reading_options(cli::SceneInput& target);

// Sets the options from the call's words, and lets `input` find the call's arrays. Throws UsageError.
void parse(const pitchlight_call& call, std::vector<cli::Option> options, cli::SceneInput& input);

// One for each choice, kept until the program ends, since starting a GPU takes long.
std::shared_ptr<const Device> shared_device(const DeviceOptions& options);

}  // namespace pitchlight::api
