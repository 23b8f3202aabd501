#pragma once

#include <map>

#include "cuda/trace/event.hpp"
#include "cuda/trace/record.hpp"

namespace pitchlight::trace {

struct SeenCall {
  std::uint64_t site = 0;
  std::string function;
  std::vector<Field> fields;
  std::string result;

  auto operator<=>(const SeenCall&) const = default;
};

// A finding that waits for later calls to confirm or dispel it.
struct Doubt {
  SeenCall call;
  copy3d::Finding finding;
};

// The name of a return code, in the API that `function` belongs to.
std::string result_name(std::string_view function, int status);

// Gathers calls and findings, counting repeats, so that a long run gives a short record.
class Ledger {
 public:
  void list(const SeenCall& call);
  void report(const SeenCall& call, const copy3d::Finding& finding);
  void report(const std::optional<Doubt>& doubt) {
    if (doubt) report(doubt->call, doubt->finding);
  }
  void count_unjudged(const std::string& function) { ++unjudged_[function]; }
  std::size_t index_of(
      const SeenCall& call);  // In the record, which then keeps it however long it has grown.
  void add_stack(std::uint64_t site, std::string stack) { stacks_[site] = std::move(stack); }

  Record& record() { return record_; }
  Record finish();

 private:
  Record record_;
  std::map<std::string, std::uint64_t> unjudged_;
  std::map<SeenCall, std::size_t> calls_;
  std::map<std::tuple<std::uint64_t, std::string, std::string>, std::size_t>
      findings_;  // By site, rule and field.
  std::map<std::uint64_t, std::string> stacks_;
};

}  // namespace pitchlight::trace
