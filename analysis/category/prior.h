#pragma once

#include "analysis/category/model.h"
#include "analysis/inference/density.h"

namespace limen {

/// The range of each parameter. The prior is uniform there, except that sigma and sigma_d are
/// uniform in their logarithms and lapses are Beta(1, 20). In a list of boundaries or criteria only
/// the lowest has a range of its own; each other entry is the range of the step up to it.
using CategoryPrior = CategoryValues<Interval>;

/// That of Denison, Adler, Carrasco & Ma (2018).
CategoryPrior default_prior(const CategoryModel& model, const CategoryDesign& design);

}  // namespace limen
