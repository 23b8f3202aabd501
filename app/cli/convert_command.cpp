#include <fmt/core.h>

#include <memory>
#include <string>
#include <vector>

#include "app/cli/options/open_options.hpp"
#include "app/cli/options/values.hpp"
#include "app/cli/teamwork.hpp"
#include "io/base/text.hpp"
#include "io/volume/write/convert.hpp"

namespace pitchlight::cli {
namespace {

bool parse_as_labels(const std::string& text) {
  if (text != "labels") refuse_value(io::printable(text), "labels");
  return true;
}

void run_convert(const io::Conversion& conversion, const Role& role) {
  io::check_output_name(conversion.output);
  const auto source = open_or_advise(conversion.input, conversion.options);
  if (role.speaks()) print_notes(source->info());
  std::vector<std::string> notes;
  try {
    notes = io::convert(source, conversion, role.stage("Converting"), role.team);
  } catch (const Cancelled&) {
    if (role.speaks()) fmt::print(stderr, "pitchlight: Run the same command to go on from here.\n");
    throw;
  }
  if (!role.speaks()) return;
  for (const std::string& note : notes) fmt::print(stderr, "pitchlight: {}\n", note);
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
          [conversion] {
            run_long_command(conversion->input.string() + "\n" + conversion->output.string(),
                             std::bind_front(run_convert, *conversion));
            return exit_done;
          }};
}

}  // namespace pitchlight::cli
