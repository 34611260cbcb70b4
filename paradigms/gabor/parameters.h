#pragma once

#include "analysis/category/prior.h"
#include "paradigms/input/setting.h"

namespace limen::gabor {

/// The names of a model's parameters in this design.
Names parameter_keys(const CategoryModel& model, const CategoryDesign& design);

/// Reads those of the model's parameters that are given, over the values in `parameters`.
CategoryParameters read_parameters(const Setting& given, const CategoryModel& model,
                                   const CategoryDesign& design, CategoryParameters parameters);

/// The same for the ranges of a prior.
CategoryPrior read_prior(const Setting& given, const CategoryModel& model,
                         const CategoryDesign& design, CategoryPrior prior);

/// As YAML that `read_parameters` reads, without the braces.
std::string describe(const CategoryParameters& parameters, const CategoryModel& model,
                     const CategoryDesign& design);

}  // namespace limen::gabor
