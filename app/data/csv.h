#pragma once

#include <string>

#include "app/store/database.h"

namespace limen {

/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
void append_csv_line(std::string& csv, const Row& row);

}  // namespace limen
