#include "tests/files/phantom.hpp"
#include "tests/files/samples.hpp"

namespace pitchlight::testing {
namespace {

// Every length in a header and at the very end, and a spread of those between.
std::vector<std::size_t> lengths_below(std::size_t size) {
  std::vector<std::size_t> lengths;
  for (std::size_t length = 0; length < size; length += length < 400 || length + 40 > size ? 1 : 23)
    lengths.push_back(length);
  return lengths;
}

// Voxels written as text have no end mark, so a file that is cut within its last number is still a sound one.
bool cut_in_last_number(std::string_view whole, std::size_t length) {
  return whole.find('\0') == std::string_view::npos && whole.size() > 2000 &&
         whole.substr(length - 1).find_first_not_of("0123456789") == whole.size() - length;
}

class Truncation : public Files, public ::testing::WithParamInterface<std::string> {
 protected:
  // Anything but an InputError, from opening or from reading, fails the test.
  std::optional<std::vector<double>> values_or_refusal(const std::filesystem::path& path) {
    try {
      return values_of(*open_volume(path));
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr(scratch.path()));
      return std::nullopt;
    }
  }

  void cut_each_way(const Sample& sample, const std::filesystem::path& folder) {
    for (const SampleFile& file : sample.files) scratch.write(folder / file.name, file.content);
    const auto path = scratch / folder / sample.files.front().name;
    const auto sound = open_volume(path);  // While it is open, no cut has to start a worker of its own.
    ASSERT_EQ(sound->info().format, sample.format);
    const std::vector<double> whole = values_of(*sound);
    for (const SampleFile* file : {&sample.files.front(), &sample.files.back()}) {
      for (const std::size_t length : lengths_below(file->content.size())) {
        scratch.write(folder / file->name, file->content.substr(0, length));
        const auto values = values_or_refusal(path);
        // What was lost may be only padding or a line's end.
        EXPECT_TRUE(!values || *values == whole || cut_in_last_number(file->content, length))
            << folder / file->name << " opens as another volume at " << length << " of "
            << file->content.size();
      }
      scratch.write(folder / file->name, file->content);
      if (sample.files.size() == 1) break;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Truncation,
                         ::testing::Values("raw", "nifti", "mrc", "npy", "dat", "nrrd", "metaimage", "vtk",
                                           "mgh", "npz", "png", "bmp", "jpeg", "tiff", "dicom", "hdf5",
                                           "imaris"),
                         [](const auto& format) { return format.param; });

TEST_P(Truncation, GivesAMessageOrTheWholeVolume) {
  int tried = 0;
  ::testing::internal::CaptureStderr();
  for (const Sample& sample : volume_samples()) {
    if (sample.format == GetParam()) cut_each_way(sample, std::to_string(tried++));
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  EXPECT_GT(tried, 0);
}

}  // namespace
}  // namespace pitchlight::testing
