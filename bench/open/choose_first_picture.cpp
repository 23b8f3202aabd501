// choose_first_picture PATH: the time that it takes to choose the first picture of a volume that is open.
#include <fmt/core.h>

#include <chrono>

#include "app/engine/open/opening.hpp"
#include "render/volume/chunk_cache.hpp"

int main(int argc, char** argv) try {
  using namespace pitchlight;
  if (argc != 2) return 2;
  const VolumeReference volume{argv[1]};
  const auto source = open_source(volume, {});
  const auto start = std::chrono::steady_clock::now();
  automatic_scene(volume, *source, {}, {1280, 720});
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  const ChunkCache::Counts chunks = ChunkCache::shared().counts();
  fmt::print("{:.1f} ms, {} chunks decoded, {} bytes of chunks held\n", elapsed.count(), chunks.decoded,
             chunks.bytes);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
