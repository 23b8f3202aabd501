#pragma once

#include <memory>

#include "os/team/messenger.hpp"

namespace pitchlight {

// Loads and starts MPI if a launcher such as mpirun or srun started this process, and is null otherwise.
// Throws Error where its copies cannot reach each other, since each would then do the whole job.
std::unique_ptr<Messenger> start_messenger();

}  // namespace pitchlight
