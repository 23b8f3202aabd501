#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "copy3d/finding.hpp"

namespace pitchlight::trace {

struct Field {
  std::string name, value;

  auto operator<=>(const Field&) const = default;
};

// Calls from one place with the same numbers and result. Addresses are left out.
struct RecordedCall {
  std::string function;
  std::vector<std::string> stack;  // The caller first: "upload (volume.cu:41)", or "viewer+0x1a2b".
  std::vector<Field> fields;
  std::string result;  // "cudaSuccess", an error, or "never returned".
  std::uint64_t count = 1;

  bool operator==(const RecordedCall&) const = default;
};

struct RecordedFinding {
  copy3d::Finding finding;
  std::size_t call = 0;     // Its first, in Record::calls.
  std::uint64_t count = 1;  // How often the same rule was broken at the same place.

  bool operator==(const RecordedFinding&) const = default;
};

struct Totals {
  std::uint64_t processes = 0;  // That started CUDA.
  std::uint64_t allocations = 0, copies = 0, textures = 0;
  std::uint64_t unlisted_calls = 0;  // Judged, but left out of a record that had grown too long.
  // By function. Records from before these were counted do not say.
  std::optional<std::map<std::string, std::uint64_t>> unjudged_calls;

  bool operator==(const Totals&) const = default;
};

// All that is known of one traced run.
struct Record {
  std::vector<std::string> command;  // The program, and its arguments if they were kept.
  int status = 0;
  Totals totals;
  std::vector<RecordedFinding> findings;  // Errors, then suspicions.
  std::vector<RecordedCall> calls;
  std::vector<std::string> notes;  // What kept the tracer from seeing.

  std::size_t errors() const;
  void add(const copy3d::Finding& finding, std::size_t call);  // Counts it if that place has it already.
  bool operator==(const Record&) const = default;
};

inline constexpr int record_version = 1;
inline constexpr std::uint64_t most_record_bytes = std::uint64_t{64} << 20;
inline constexpr std::string_view record_extension = ".pltrace";
inline constexpr std::string_view blind_spots =
    "The tracer cannot see what kernels do with their arguments, the order of work inside graphs, or the "
    "size "
    "of host buffers that are not from malloc.";

std::string to_json(const Record& record);
Record record_from_json(std::string_view text);  // Throws InputError.

// By its extension or, whatever it is called, by how it begins.
bool is_record_file(const std::filesystem::path& path);

// "1 error and 0 suspicions in 3 allocations, 2 copies and 1 texture. 0 calls were not judged."
std::string summary_of(const Record& record);
std::string report_of(const Record& record);
std::string counted(std::uint64_t count, std::string_view one,
                    std::string_view many);  // "1 copy", "2,000 copies"

}  // namespace pitchlight::trace
