#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "app/cli/command.hpp"
#include "io/volume/open_options.hpp"
#include "io/volume/raw/guess.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight::cli {

// Appends the raw-layout flags, --spacing, --series, --axes and --sequence. They write to `target`, which
// must outlive them.
void take_spacing(OpenOptions& options, const std::string& text);

void add_open_options(std::vector<Option>& options, OpenOptions& target);

// open_volume for a command with no dialog: where the file needs a layout, the error lists the best guesses.
std::shared_ptr<const VolumeSource> open_or_advise(const std::filesystem::path& path,
                                                   const OpenOptions& options);

// Tells the user, on standard error, what the reader assumed.
void print_notes(const VolumeInfo& info);

// A new line for each of the likelier guesses: its confidence, and flags to paste.
std::string list_guesses(const std::vector<io::LayoutGuess>& guesses);

}  // namespace pitchlight::cli
