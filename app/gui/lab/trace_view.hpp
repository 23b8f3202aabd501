#pragma once

#include <optional>

#include "cuda/trace/record.hpp"

namespace pitchlight::gui {

// A record saved by `pitchlight trace`: its findings, and every call with the numbers that were passed.
class TraceView {
 public:
  void open(trace::Record record);
  bool is_open() const { return record_.has_value(); }
  void draw();

 private:
  void draw_list();
  void draw_call() const;

  std::optional<trace::Record> record_;
  std::size_t call_ = 0;
};

}  // namespace pitchlight::gui
