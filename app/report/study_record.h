#pragma once

// What observers' files say of how a study was run.

#include <filesystem>

#include "app/report/content.h"

namespace limen {

using Paths = std::vector<std::filesystem::path>;

/// Sessions, timing and fixation by observer, the experimenter's notes, and warnings of what is
/// missing.
void add_quality(ReportContent& content, const Paths& files);
/// Of the display, the trials of one kind of block, and their timing. It has no ID, date or note.
std::string methods_of(const Paths& files, const std::string& block);

}  // namespace limen
