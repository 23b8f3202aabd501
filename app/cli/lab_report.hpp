#pragma once

#include "cuda/lab/lab.hpp"

namespace pitchlight::cli {

struct LabEntry {
  const lab::Case* which = nullptr;
  lab::Result result;
};

void print_lab_json(const lab::Lab& lab, const std::vector<LabEntry>& entries);
void print_lab_table(const lab::Lab& lab, const std::vector<LabEntry>& entries);
void print_lab_case(const lab::Lab& lab, const LabEntry& entry);

}  // namespace pitchlight::cli
