#include "cuda/trace/judge/ledger.hpp"

#include <algorithm>

#include "cuda/trace/judge/call_sites.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::size_t most_listed_calls = 5000;

}  // namespace

std::string result_name(std::string_view function, int status) {
  if (function.starts_with("cuda")) {
    const std::string_view name = name_of(static_cast<copy3d::Status>(status));
    if (status == 0 || name != name_of(copy3d::Status::success)) return std::string(name);
  } else if (status == 0 || status == 1) {
    return status == 0 ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE";
  }
  return "error " + std::to_string(status);
}

std::size_t Ledger::index_of(const SeenCall& call) {
  const auto [entry, added] = calls_.try_emplace(call, record_.calls.size());
  if (added) record_.calls.push_back({call.function, {}, call.fields, call.result, 0});
  return entry->second;
}

void Ledger::list(const SeenCall& call) {
  if (calls_.size() >= most_listed_calls && !calls_.contains(call)) {
    ++record_.totals.unlisted_calls;
  } else {
    ++record_.calls[index_of(call)].count;
  }
}

void Ledger::report(const SeenCall& call, const copy3d::Finding& finding) {
  const auto [entry, added] =
      findings_.try_emplace({call.site, finding.rule, finding.field}, record_.findings.size());
  if (added) {
    record_.findings.push_back({finding, index_of(call), 1});
    return;
  }
  RecordedFinding& earlier = record_.findings[entry->second];
  ++earlier.count;
  if (finding.certain && !earlier.finding.certain) earlier = {finding, index_of(call), earlier.count};
}

Record Ledger::finish() {
  std::map<std::uint64_t, CallStack> used;
  for (const auto& [call, index] : calls_)
    used[call.site] = {stacks_[call.site], call.function.starts_with("cuda")};
  auto named = name_sites(used);
  for (const auto& [call, index] : calls_) {
    record_.calls[index].stack = named[call.site];
    record_.calls[index].count = std::max<std::uint64_t>(record_.calls[index].count, 1);
  }
  Record record = record_;
  record.totals.unjudged_calls = unjudged_;
  record.findings.clear();
  for (const bool certain : {true, false}) {
    std::ranges::copy_if(record_.findings, std::back_inserter(record.findings),
                         [&](const RecordedFinding& entry) { return entry.finding.certain == certain; });
  }
  return record;
}

}  // namespace pitchlight::trace
