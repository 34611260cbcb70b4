#pragma once

// The standard normal distribution.
namespace limen {

double normal_cdf(double z);
double normal_quantile(double share);

}  // namespace limen
