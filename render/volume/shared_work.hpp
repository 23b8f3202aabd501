#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stop_token>

namespace pitchlight {

// Calls `work` for each index below `count`: on this thread, and on others while cores are idle and the
// memory of all such threads, at `thread_bytes` each, stays under 1 GiB. The first failure stops the rest and
// is thrown here, as is Cancelled.
//
// Calls may nest, and `work` may wait for a result that another thread is making. That would deadlock or
// starve TBB's pool, whose waiting threads take up other tasks.
void share_work(std::size_t count, std::uint64_t thread_bytes, const std::stop_token& stop,
                const std::function<void(std::size_t index, const std::stop_token& stop)>& work);

}  // namespace pitchlight
