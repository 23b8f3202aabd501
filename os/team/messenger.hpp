#pragma once

#include <optional>
#include <string>

namespace pitchlight {

// Carries messages between the processes of one job, which are numbered from 0. Messages from one process to
// another keep their order. One thread at a time may call. If another process is lost, this one is ended.
class Messenger {
 public:
  struct Received {
    int from = 0;
    std::string bytes;
  };

  virtual ~Messenger() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // Neither waits. A message that was sent may leave only during later calls of receive().
  virtual void send(int to, std::string bytes) = 0;
  virtual std::optional<Received> receive() = 0;

  // Every process calls it, once it has received all that is meant for it. A process that ends without it
  // counts as lost.
  virtual void finish() = 0;
};

// The one symbol of libpitchlight-mpi.so. The caller owns the result, which is null if MPI allows no threads.
extern "C" [[gnu::visibility("default")]] Messenger* pitchlight_start_mpi();

}  // namespace pitchlight
