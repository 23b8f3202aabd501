#pragma once

#include "app/cli/command.hpp"
#include "app/machine.hpp"

namespace pitchlight::cli {

// Adds --backend and --gpu-memory.
void add_machine_options(std::vector<Option>& options, MachineOptions& target);

// --host-copy, for commands that open a window.
Option host_copy_option(MachineOptions& target);

}  // namespace pitchlight::cli
