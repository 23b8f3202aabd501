#pragma once

#include "cuda/runtime/handles.hpp"

// Work on a caller's arrays goes on each thread's own stream.
namespace pitchlight::cuda {

inline constexpr int drawing_gpu = 0;

void use_drawing_gpu();
cudaMemPool_t scratch_pool();

inline void await_own_stream() {
  check(cudaStreamSynchronize(cudaStreamPerThread), "cudaStreamSynchronize");
}

template <class Item>
void copy_to_host(std::span<Item> to, const void* from) {
  check(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost, cudaStreamPerThread),
        "cudaMemcpyAsync");
  await_own_stream();
}

// Freed in the order of this thread's stream, since cudaFree would wait for every stream.
template <class Item>
class Scratch {
 public:
  explicit Scratch(std::size_t count) : count_(count) {
    check(cudaMallocFromPoolAsync(&data_, std::max<std::size_t>(count, 1) * sizeof(Item), scratch_pool(),
                                  cudaStreamPerThread),
          "cudaMallocFromPoolAsync");
  }
  explicit Scratch(std::span<const Item> items) : Scratch(items.size()) {
    check(
        cudaMemcpyAsync(data_, items.data(), items.size_bytes(), cudaMemcpyHostToDevice, cudaStreamPerThread),
        "cudaMemcpyAsync");
  }
  ~Scratch() { static_cast<void>(cudaFreeAsync(data_, cudaStreamPerThread)); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Item* data() const { return static_cast<Item*>(data_); }

  void fill_bytes(int byte) const {
    check(cudaMemsetAsync(data_, byte, count_ * sizeof(Item), cudaStreamPerThread), "cudaMemsetAsync");
  }

  std::vector<Item> read() const {
    std::vector<Item> items(count_);
    copy_to_host(std::span(items), data_);
    return items;
  }

 private:
  std::size_t count_;
  void* data_ = nullptr;
};

}  // namespace pitchlight::cuda
