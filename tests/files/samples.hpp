#pragma once

#include <string>
#include <vector>

namespace pitchlight::testing {

struct SampleFile {
  std::string name, content;
};

// A small sound volume in one spelling of one format.
struct Sample {
  std::string format;             // As VolumeInfo::format.
  std::vector<SampleFile> files;  // The one to open, then the data files that it names.
};

// Every format and encoding that is read. They are cut short by the tests, and are where the fuzzers start.
std::vector<Sample> volume_samples();

}  // namespace pitchlight::testing
