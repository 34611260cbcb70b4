#pragma once

#include "app/commands/printing/output.h"
#include "app/data/condition_tests.h"
#include "app/data/selection.h"

// What the summaries of all paradigms print.
namespace limen {

/// Such as "3 pilot observers, test blocks". The kind and the block may be empty.
std::string observers_text(std::size_t count, const std::string& kind, const std::string& block);
Json text_or_null(const std::string& text);

Json json_from(const std::vector<ConditionTests>& tests);
void print_tests(const std::vector<ConditionTests>& tests);
Json json_from(const Timing& timing);
void print_timing(const Timing& timing);

}  // namespace limen
