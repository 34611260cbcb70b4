#pragma once

#include <string>

#include "app/store/observer_file.h"

namespace limen {

/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string inert_text(const Value& value);
void append_csv_line(std::string& csv, const Row& row);

/// Analyses read an observer's file as its export, so the two cannot come to differ.
Source trials_as_csv(const ObserverFile& file);

}  // namespace limen
