#include <fmt/core.h>

#include "cuda/trace/record.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::trace {

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(count), count == 1 ? one : many);
}

std::string summary_of(const Record& record) {
  const Totals& totals = record.totals;
  std::string summary =
      fmt::format("{} and {} in {}, {} and {}.", counted(record.errors(), "error", "errors"),
                  counted(record.findings.size() - record.errors(), "suspicion", "suspicions"),
                  counted(totals.allocations, "allocation", "allocations"),
                  counted(totals.copies, "copy", "copies"), counted(totals.textures, "texture", "textures"));
  if (!totals.unjudged_calls) return summary;
  std::uint64_t all = 0;
  std::string each;
  for (const auto& [function, count] : *totals.unjudged_calls) {
    all += count;
    each += fmt::format("{} {} of {}", each.empty() ? ":" : ",", grouped(count), function);
  }
  return fmt::format("{} {} not judged{}.", summary, counted(all, "call was", "calls were"), each);
}

std::string report_of(const Record& record) {
  std::string text;
  for (const auto& [finding, index, count] : record.findings) {
    const RecordedCall& call = record.calls.at(index);
    text +=
        fmt::format("{} [{}] {}: {}{}\n", finding.certain ? "error" : "suspicion", finding.rule,
                    call.function, call.result, count > 1 ? fmt::format(", {} times", grouped(count)) : "");
    for (std::size_t i = 0; i < call.stack.size(); ++i)
      text += fmt::format("  {} {}\n", i == 0 ? "at" : "by", call.stack[i]);
    text += fmt::format("  {}\n  Fix: {}\n\n", finding.message, finding.fix);
  }
  for (const std::string& note : record.notes) text += note + '\n';
  return fmt::format("{}{}\npitchlight trace: {}\n", text, blind_spots, summary_of(record));
}

}  // namespace pitchlight::trace
