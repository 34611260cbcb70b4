#pragma once

#include "analysis/psychometric/fit.h"
#include "app/data/condition_data.h"
#include "app/data/counts.h"
#include "app/report/content.h"

// The figures of an experiment that limen knows only by its columns.
namespace limen {

/// Each statistic against the first of the conditions' columns, with a line for each of the rest.
Plate condition_plate(const ConditionData& data);

/// A table of the groups' thresholds and, where they have conditions, a figure. The first of the
/// columns that set the groups apart is the observer. `label` says what the conditions are.
void add_thresholds(ReportContent& content, const CountData& data,
                    const std::vector<GroupResult>& results, const std::string& label);

}  // namespace limen
