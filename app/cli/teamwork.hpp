#pragma once

#include <string>

#include "app/cli/terminal_progress.hpp"
#include "os/team/team.hpp"

namespace pitchlight::cli {

// This process's part in a command.
struct Role {
  Stages stage;
  Team* team = nullptr;  // Null unless a launcher such as mpirun started it.
  int turn_on_host = 0;  // Among the ranks of this host, from 0.

  bool speaks() const { return team == nullptr || team->leads(); }
};

// Runs a long command with its progress on the terminal, alone or as one rank of a team. Only the leader
// shows progress, and only the leader throws when any rank fails, so that a message is printed once. Ranks
// whose `job` differs, which names their input and output, are refused.
void run_long_command(const std::string& job, const std::function<void(const Role&)>& work);

}  // namespace pitchlight::cli
