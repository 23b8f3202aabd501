#include <fmt/core.h>

#include <cmath>

#include "app/cli/options/open_options.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/text.hpp"
#include "io/volume/foreign_formats.hpp"
#include "io/volume/raw/raw_file.hpp"

namespace pitchlight::cli {
namespace {

struct GuessRequest {
  std::filesystem::path path;
  bool json = false;
};

void print_json(const std::vector<io::LayoutGuess>& guesses) {
  auto list = json::Value::array();
  for (const auto& [layout, confidence] : guesses) {
    list.push_back({{"size", {layout.size->x, layout.size->y, layout.size->z}},
                    {"type", name_of(*layout.type)},
                    {"endian", layout.endian == std::endian::big ? "big" : "little"},
                    {"offset", *layout.offset},
                    {"channels", *layout.channels},
                    {"confidence", std::round(confidence * 1000) / 1000}});
  }
  fmt::print("{}", json::to_text(list, json::Layout::compact));
}

int run_guess(const GuessRequest& request) {
  io::refuse_foreign_file(io::Input(request.path));
  const std::vector<io::LayoutGuess> guesses = io::guess_layouts(*io::raw_bytes(request.path));
  if (request.json) print_json(guesses);
  if (guesses.empty()) {
    io::refuse(request.path,
               "No rows or slices show in these bytes. They may be constant, noise, or compressed.");
  }
  if (!request.json) fmt::print("Confidence and layout:{}\n", list_guesses(guesses));
  return exit_done;
}

}  // namespace

Command guess_command() {
  const auto request = std::make_shared<GuessRequest>();
  return {"guess",
          "Rank the layouts that a headerless file may have",
          {required(parsed("FILE", "", "A file of raw voxels", request->path)),
           flag("--json", "Print a JSON list, best first", request->json)},
          [request] { return run_guess(*request); }};
}

}  // namespace pitchlight::cli
