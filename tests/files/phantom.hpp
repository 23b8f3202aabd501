#pragma once

#include <gmock/gmock.h>
#include <glm/mat4x4.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "io/volume/open_volume.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight::testing {

// A block of 13x9x7 voxels, 2, 3 and 5 mm apart along left, posterior and superior. No two have one value,
// and its front is lettered R on the patient's right and L on the left.
class Phantom {
 public:
  // `axes` names the side towards which each stored index grows, such as "LPS" or "AIR".
  explicit Phantom(std::string_view axes = "LPS");

  Size3 size;
  glm::dmat4 index_to_lps{0.0};
  std::vector<double> values;  // In stored order.

  std::vector<double> slice(std::uint64_t z) const;
};

// What someone who faces the patient sees on the front, top row first, whichever way the voxels are stored.
std::vector<std::string> front_of(const VolumeSource& source);
std::vector<std::string> lettered_front();

// Every voxel has the phantom's value for its place in the world.
void expect_phantom(const VolumeSource& source);

std::vector<double> values_of(const VolumeSource& source, Selection selection = {});  // Physical.
std::vector<double> counting(std::size_t count, double first = 0, double step = 1);
void expect_near(glm::dvec3 found, glm::dvec3 expected);

// The message of the Error that opening throws, or "opened". The second also reads every voxel.
std::string refusal(const std::filesystem::path& path, const OpenOptions& options = {});
std::string refusal_on_reading(const std::filesystem::path& path, const OpenOptions& options = {});

template <class Number>
std::string bytes(Number number, std::endian order = std::endian::little) {
  auto letters = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (order != std::endian::native) std::ranges::reverse(letters);
  return {letters.begin(), letters.end()};
}

std::string encode(const std::vector<double>& values, VoxelType type = VoxelType::int16,
                   std::endian order = std::endian::little);
std::string noise(std::size_t count);

enum class Wrapper { gzip = 31, zlib = 15, none = -15 };
std::string deflated(std::string_view data, Wrapper wrapper = Wrapper::gzip);
std::string bzipped(std::string data);

std::string replaced(std::string text, std::string_view from, std::string_view to);  // Everywhere.

class Files : public ::testing::Test {
 protected:
  std::shared_ptr<const VolumeSource> open(const std::filesystem::path& name, std::string_view content,
                                           const OpenOptions& options = {}) const {
    return open_volume(scratch.write(name, content), options);
  }

  Scratch scratch;
};

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

}  // namespace pitchlight::testing
