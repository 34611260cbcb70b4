#pragma once

#include "app/report/chart.h"
#include "app/store/json.h"

namespace limen {

/// All that a report says.
struct ReportContent {
  struct Table {
    std::string title, caption;
    /// The first is the header.
    std::vector<std::vector<std::string>> rows;
  };

  std::string title, description;
  /// What a reader must know before believing the figures.
  std::vector<std::string> warnings;
  /// Lesser doubts, of single fits.
  std::vector<std::string> cautions;
  std::vector<Plate> behaviour, models;
  std::vector<Table> results, quality;
  /// What was left out, and what changed.
  std::vector<std::string> notes;
  std::string methods;
};

Json json_from(const Plate& plate);
Plate plate_from(const Json& json);
Json json_from(const ReportContent& content);
ReportContent report_from(const Json& json);

/// One page that needs no other file, no script and no network.
std::string html_of(const ReportContent& content);

}  // namespace limen
