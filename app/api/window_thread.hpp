#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/api/calls.hpp"

namespace pitchlight::api {

// Runs the window for a program that goes on meanwhile. Any thread may call.
class WindowThread final : private gui::Caller {
 public:
  // Returns once the volume is on show. Throws what kept it from showing.
  WindowThread(const pitchlight_call& call, const std::stop_token& stop);
  ~WindowThread() override;
  WindowThread(const WindowThread&) = delete;
  WindowThread& operator=(const WindowThread&) = delete;

  // An array that has not been shown by the time that the next comes is left out.
  void update(const pitchlight_array& array);
  bool is_open(double seconds_to_wait);  // Throws what has ended the window.

 private:
  void run(gui::WorkbenchOptions options);
  void close();
  bool on_frame(Session& session) override;
  void on_closing() override;

  cli::WindowRequest request_;
  std::optional<VolumeInfo> array_info_;  // Of the scan, if it is an array.
  std::string array_axes_;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any changed_;
  bool can_wake_ = false, shown_ = false, closing_ = false, ended_ = false;
  SharedSource next_;
  std::exception_ptr error_;
  std::thread thread_;
};

}  // namespace pitchlight::api
