#include "tests/support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace pitchlight::testing {
namespace {

// Neither a test that opens files, nor a program that it starts, touches the user's own cache folder.
const Scratch cache_home;
[[maybe_unused]] const int cache_home_set = setenv("XDG_CACHE_HOME", cache_home.path().c_str(), 1);

}  // namespace

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "pitchlight-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::filesystem::path& name, std::string_view content) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << content << std::flush)) throw std::runtime_error("cannot write " + file.string());
  return file;
}

std::string read_file(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace pitchlight::testing
