#include <cstdlib>

#if HAS_TRACER && defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#include "cuda/trace/injection/host_memory.hpp"

#include <gtest/gtest.h>
#include <malloc.h>

namespace pitchlight::testing {
namespace {

std::uint64_t heap_bytes_at(const void* pointer) {
  return trace::heap_bytes_at(reinterpret_cast<std::uintptr_t>(pointer), UINT64_MAX);
}

TEST(HostMemory, FindsTheSizeOfABlockFromMalloc) {
  for (const std::size_t size : {3'780, 60'000, 48'000'000}) {
    std::vector<char> block(size);
    EXPECT_EQ(heap_bytes_at(block.data()), malloc_usable_size(block.data())) << size;
    if (size < 1'000'000) continue;
    EXPECT_EQ(heap_bytes_at(&block[1001]), malloc_usable_size(block.data()) - 1001);
  }
}

TEST(HostMemory, DoesNotTakeDataForAHeader) {
  std::vector<std::uint64_t> data(4096);
  for (std::uint64_t value = 0; value < 300; ++value) {
    for (const std::uint64_t slope : {0, 1, 8}) {
      for (std::size_t i = 0; i < data.size(); ++i) data[i] = value + slope * i;
      for (std::size_t at = 2; at < 40; at += 2)
        ASSERT_EQ(heap_bytes_at(&data[at]), 0) << value << ' ' << slope << ' ' << at;
    }
  }
}

}  // namespace
}  // namespace pitchlight::testing
#endif
