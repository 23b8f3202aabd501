#pragma once

// The rules that judge a 3D copy from its numbers. They need no GPU and no CUDA headers.
#include "copy3d/rules/causes.hpp"
#include "copy3d/rules/suspicions.hpp"

namespace copy3d {

// The verdict is exact. Both memories must be described in full, as memory_of() does.
inline Judgement judge(const Call& call, const Aim& aim) {
  if (const auto refusal = refusal_of(call))
    return {Verdict::refused, refusal->status, detail::causes(call, aim)};
  if (achieves(call, aim)) return {};
  return {Verdict::silently_wrong, Status::success, detail::causes(call, aim)};
}

// For a call whose aim is not known. An array's size and element size must be; the rest may be left at zero.
// Refusals are still exact, but an accepted call can only be suspected: see Finding::certain.
inline Judgement judge(const Call& call) {
  if (const auto refusal = refusal_of(call))
    return {Verdict::refused, refusal->status, detail::likely_causes(call)};
  std::vector<Finding> findings = detail::suspicions(call);
  const Verdict verdict = findings.empty() ? Verdict::ok : Verdict::silently_wrong;
  return {verdict, Status::success, std::move(findings)};
}

}  // namespace copy3d
