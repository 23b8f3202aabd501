#pragma once

#include <gmock/gmock.h>

#include "cuda/trace/judge/analyser.hpp"

namespace pitchlight::testing {

inline constexpr std::uint64_t host = 0x1000, pinned = 0x6000'0000, pitched = 0x7000'0000, array = 0xa0;

// The events of a program with a float32 volume of 60x50x40 on the host, in pitched memory and in an array.
class Traced : public ::testing::Test {
 protected:
  using What = trace::What;
  using Place = trace::Place;

  Traced() {
    analyser.take({.what = What::attached}, "");
    make_pitched(pitched);
    make_array(60);
  }
  void make_pitched(std::uint64_t start) {
    analyser.take(
        {.what = What::allocate, .handle = start, .size = 1'024'000, .pitch = 512, .extent = {240, 50, 40}},
        "cudaMalloc3D");
  }
  void make_array(std::uint64_t width) {
    analyser.take({.what = What::allocate_array, .handle = array, .extent = {width, 50, 40}},
                  "cudaMalloc3DArray");
  }
  void call(const trace::Event& event, const char* function, std::optional<int> status = 0) {
    analyser.take(event, function);
    if (status) analyser.take({.what = What::returned, .status = *status}, "");
  }
  void flat_fill(std::uint64_t bytes) {
    call({.what = What::copy,
          .site = 1,
          .extent = {bytes, 1, 1},
          .shape = trace::Shape::flat,
          .src = {host},
          .dst = {pitched}},
         "cudaMemcpy");
  }
  trace::Event copy_event(Place src, Place dst, copy3d::Triple extent) const {
    return {.what = What::copy,
            .site = 2,
            .extent = extent,
            .src = src,
            .dst = dst,
            .units = copy3d::Api::runtime,
            .stream = stream,
            .asynchronous = stream != trace::legacy_stream};
  }
  void copy(Place src, Place dst, copy3d::Triple extent, std::optional<int> status = 0) {
    call(copy_event(src, dst, extent), "cudaMemcpy3D", status);
  }
  void upload(std::uint64_t pointer, std::uint64_t pitch, std::uint64_t width = 60, int status = 0) {
    copy({pointer, 0, pitch, 50}, {.array = array}, {width, 50, 40}, status);
  }
  void launch(const char* symbol, std::initializer_list<std::uint64_t> arguments) {
    std::string data;
    for (const std::uint64_t& argument : arguments)
      data.append({'\10', '\0', '\0', '\0'})
          .append(reinterpret_cast<const char*>(&argument), sizeof argument);
    analyser.take({.what = What::launch, .site = 3, .stream = stream}, symbol, data);
  }
  // A suspicion has a question mark.
  std::vector<std::string> rules(Ending ending = {}) {
    record = trace::Analyser(analyser).finish({"program"}, ending).record;
    std::vector<std::string> names;
    names.reserve(record.findings.size());
    for (const trace::RecordedFinding& entry : record.findings)
      names.push_back(entry.finding.rule + (entry.finding.certain ? "" : "?"));
    return names;
  }

  trace::Analyser analyser{true};
  trace::Record record;
  std::uint64_t stream = trace::legacy_stream;  // Of the next copies and launches.
};

}  // namespace pitchlight::testing
