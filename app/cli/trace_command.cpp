#include <fmt/core.h>

#include <memory>
#include <optional>

#include "app/capture/capture_folder.hpp"
#include "app/cli/command.hpp"
#include "app/cli/options/values.hpp"
#include "cuda/trace/watch.hpp"
#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::cli {
namespace {

struct Options {
  std::vector<std::string> command;
  std::optional<std::filesystem::path> save, show, capture;
  std::optional<std::uint64_t> capture_limit;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> capture_writes;
  std::optional<int> error_status;
  bool keep_arguments = false;
};

// Names in a report come from the traced program or from a file, so they are kept from driving the terminal.
void print_report(std::FILE* to, const trace::Record& record) {
  const std::string report = report_of(record);
  for (std::size_t start = 0, end = 0; (end = report.find('\n', start)) != std::string::npos;
       start = end + 1) {
    fmt::print(to, "{}\n", io::printable(std::string_view(report).substr(start, end - start)));
  }
}

int run(const Options& options) {
  if (options.command.empty() == !options.show) {
    throw UsageError(
        "Name either a program to run, as in `pitchlight trace -- ./viewer head.raw`, or a record to "
        "--show.");
  }
  if (options.keep_arguments && !options.save && !options.capture)
    throw UsageError("--keep-arguments goes with --save or --capture.");
  if ((options.capture_limit || options.capture_writes) && !options.capture)
    throw UsageError("--capture-limit and --capture-writes go with --capture.");
  if (options.show) {
    if (options.save || options.capture)
      throw UsageError("--save and --capture go with a program, not with --show.");
    const trace::Record record = open_trace(*options.show).capture.record;
    print_report(stdout, record);
    return record.errors() > 0 ? options.error_status.value_or(exit_finding) : exit_done;
  }

  const std::filesystem::path library = trace::find_injection_library();
  std::optional<PendingFile> file;
  if (options.save)
    file.emplace(*options.save);  // A bad path should fail before the program runs, not after.
  std::optional<PendingCapture> folder;
  std::optional<trace::CaptureRequest> request;
  if (options.capture) {
    request = {folder.emplace(*options.capture).voxel_file()};
    request->limit = options.capture_limit.value_or(request->limit);
    if (options.capture_writes) std::tie(request->first, request->last) = *options.capture_writes;
  }
  trace::Capture capture = trace::watch(options.command, library, request);
  trace::Record& record = capture.record;
  // Records get shared, and arguments often name a patient's files or hold a password.
  if (!options.keep_arguments) record.command.resize(1);
  if (folder) folder->examine(capture);
  print_report(stderr, record);
  if (folder) folder->commit(capture);
  if (file) {
    file->append(to_json(record));
    file->commit();
  }
  return record.status == 0 && record.errors() > 0 ? options.error_status.value_or(0) : record.status;
}

int parse_status(std::string_view text) {
  const std::uint64_t status = parse_count(text);
  if (status > 255) throw UsageError("expected a status from 0 to 255.");
  return static_cast<int>(status);
}

std::pair<std::uint64_t, std::uint64_t> parse_writes(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::uint64_t first = parse_count(text.substr(0, colon));
  std::uint64_t last = first;
  if (colon != text.npos)
    last = text.ends_with(':') ? trace::CaptureRequest{}.last : parse_count(text.substr(colon + 1));
  if (first == 0 || last < first) refuse_value(text, "numbers from 1 in rising order, such as 5:20, 5: or 5");
  return {first, last};
}

}  // namespace

Command trace_command() {
  const auto options = std::make_shared<Options>();
  Options& o = *options;
  return {
      "trace",
      "Judge another program's copies as it runs: trace -- PROGRAM ARGS",
      {parsed("--save", "FILE", "Save the record, for the window to open (NAME.pltrace)", o.save),
       parsed("--capture", "FOLDER",
              "Also save and examine the voxels of its arrays and pitched buffers, for the window to open",
              o.capture),
       parsed("--capture-limit", "SIZE", "The most voxel data to save; 2GiB if left out", o.capture_limit,
              parse_byte_size),
       parsed("--capture-writes", "FIRST:LAST", "Save only these writes, which are numbered from 1",
              o.capture_writes, parse_writes),
       flag("--keep-arguments", "Keep the program's arguments in the saved record", o.keep_arguments),
       parsed("--show", "FILE", "Print the report of a saved record or capture, and run nothing", o.show),
       parsed("--error-status", "N", "Exit with N if the program succeeds but an error is found",
              o.error_status, parse_status),
       {.name = "PROGRAM",
        .help = "The program and its arguments, after --",
        .set = [&o](const std::string& word) { o.command.push_back(word); },
        .takes_rest = true}},
      [options] { return run(*options); }};
}

}  // namespace pitchlight::cli
