#pragma once

#include "analysis/category/prior.h"

namespace limen {

/// It reports the parameters in the order of `CategoryModel::parameter_names`.
std::unique_ptr<Density> category_posterior(const CategoryModel& model,
                                            const CategoryDesign& design,
                                            const CategoryPrior& prior,
                                            const std::vector<CategoryTrial>& trials);

}  // namespace limen
