#pragma once

#include "cuda/trace/memory_map.hpp"
#include "os/process.hpp"

namespace pitchlight::trace {

// Turns the journal's events into a record. It needs no GPU.
class Analyser {
 public:
  void take(const Event& event, const std::string& text);
  Record finish(const std::vector<std::string>& command, Ending ending);

 private:
  void allocate(const Event& event, const std::string& function);
  void allocate_array(const Event& event, const std::string& function);
  void create_texture(const Event& event, const std::string& function);
  void retire(const LinearAllocation& allocation);
  void retire(const ArrayAllocation& array);
  void retire(MemoryMap& memory);

  Ledger ledger_;
  std::map<int, MemoryMap> processes_;
  std::map<int, std::pair<Event, std::string>> under_way_;  // The copy that each thread is inside.
};

}  // namespace pitchlight::trace
