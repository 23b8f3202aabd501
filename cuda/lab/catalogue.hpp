#pragma once

#include "cuda/lab/gpu.hpp"
#include "cuda/lab/subject.hpp"

namespace pitchlight::lab {

enum class Group { right_path, mistake, harmless, free_play };

std::string_view name_of(Group group);

struct Case {
  std::string id;  // For the command line. Never changes.
  std::string title;
  std::string reason;  // Two sentences.
  Group group = Group::mistake;
  bool classic = false;           // From the forum threads that everyone finds.
  bool isolated = false;          // Runs in a child process.
  bool on_stored_voxels = false;  // Otherwise on a specimen of the experiment's format and size.
  Experiment tried;
  std::optional<Experiment> right;  // What to write instead. Right paths have none.
};

// The one to show a newcomer.
inline constexpr std::string_view first_case_id = "flat-copy-whole-volume";

std::vector<Case> right_paths(const Subject& subject, const Gpu& gpu);

// In both, the classics come first.
std::vector<Case> mistakes(const Gpu& gpu);
std::vector<Case> harmless_cases(const Gpu& gpu);  // They only look like mistakes.

}  // namespace pitchlight::lab
