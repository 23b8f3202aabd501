#include <mpi.h>

#include <list>
#include <utility>

#include "os/team/messenger.hpp"

namespace pitchlight {
namespace {

// No result needs checking: under MPI_ERRORS_ARE_FATAL, a call that fails ends the whole job.
class MpiMessenger final : public Messenger {
 public:
  MpiMessenger() {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  // MPI_Send may wait for its receiver, and so two processes could wait for each other.
  void send(int to, std::string bytes) override {
    Leaving& message = leaving_.emplace_back(Leaving{std::move(bytes)});
    MPI_Isend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_CHAR, to, 0, MPI_COMM_WORLD,
              &message.request);
  }

  std::optional<Received> receive() override {
    leaving_.remove_if([](Leaving& message) {
      int has_left = 0;
      MPI_Test(&message.request, &has_left, MPI_STATUS_IGNORE);
      return has_left != 0;
    });
    int found = 0, count = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
    if (found == 0) return std::nullopt;
    MPI_Get_count(&status, MPI_CHAR, &count);
    Received message{status.MPI_SOURCE, std::string(count, '\0')};
    MPI_Recv(message.bytes.data(), count, MPI_CHAR, message.from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  void finish() override {
    for (Leaving& message : leaving_) MPI_Wait(&message.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

 private:
  struct Leaving {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  int rank_ = 0, size_ = 1;
  std::list<Leaving> leaving_;  // MPI reads their bytes until they have left, so they must not move.
};

}  // namespace

Messenger* pitchlight_start_mpi() {
  int threads = MPI_THREAD_SINGLE;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threads);
  return threads >= MPI_THREAD_SERIALIZED ? new MpiMessenger : nullptr;
}

}  // namespace pitchlight
