#include <fmt/core.h>

#include <memory>
#include <string>
#include <vector>

#include "app/cli/options/open_options.hpp"
#include "app/cli/options/values.hpp"
#include "app/cli/terminal_progress.hpp"
#include "io/base/text.hpp"
#include "io/volume/write/convert.hpp"

namespace pitchlight::cli {
namespace {

bool parse_as_labels(const std::string& text) {
  if (text != "labels") refuse_value(io::printable(text), "labels");
  return true;
}

int run_convert(const io::Conversion& conversion) {
  io::check_output_name(conversion.output);
  const auto source = open_or_advise(conversion.input, conversion.options);
  print_notes(source->info());
  std::vector<std::string> notes;
  try {
    TerminalProgress progress;
    notes = io::convert(source, conversion, progress.stage("Converting"));
  } catch (const Cancelled&) {
    fmt::print(stderr, "pitchlight: Run the same command to go on from here.\n");
    throw;
  }
  for (const std::string& note : notes) fmt::print(stderr, "pitchlight: {}\n", note);
  return exit_done;
}

}  // namespace

Command convert_command() {
  const auto conversion = std::make_shared<io::Conversion>();
  std::vector<Option> options{
      required(parsed("FILE", "", "A volume in any format that opens", conversion->input)),
      required(
          parsed("-o,--output", "OUT", "The .ome.zarr, .nrrd, .nii or .nii.gz to write", conversion->output)),
      parsed("--show-as", "labels", "The values are label ids, so coarser levels must not average them",
             conversion->as_labels, parse_as_labels)};
  add_open_options(options, conversion->options);
  return {"convert", "Write a volume as OME-Zarr with levels, as NRRD or as NIfTI", std::move(options),
          [conversion] { return run_convert(*conversion); }};
}

}  // namespace pitchlight::cli
