#include "analysis/psychometric/function.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "analysis/statistics/normal.h"

namespace limen {
namespace {

double normal(double offset, double scale) { return normal_cdf(offset / scale); }
double logistic(double offset, double scale) { return 1 / (1 + std::exp(-offset / scale)); }
double weibull(double log_ratio, double slope) { return -std::expm1(-std::exp(slope * log_ratio)); }
double gumbel(double offset, double slope) { return weibull(offset * std::numbers::ln10, slope); }
double weibull_db(double offset, double slope) { return gumbel(offset / 20, slope); }

double logit(double share) { return std::log(share / (1 - share)); }
double log_log(double share) { return std::log(-std::log1p(-share)); }
double log10_log(double share) { return log_log(share) / std::numbers::ln10; }
double decibel_log(double share) { return 20 * log10_log(share); }

constexpr std::array functions{
    PsychometricFunction{"normal", "scale", false, normal, normal_quantile},
    PsychometricFunction{"logistic", "scale", false, logistic, logit},
    PsychometricFunction{"weibull-db", "slope", false, weibull_db, decibel_log},
    PsychometricFunction{"gumbel", "slope", false, gumbel, log10_log},
    PsychometricFunction{"weibull", "slope", true, weibull, log_log},
    PsychometricFunction{"log-normal", "scale", true, normal, normal_quantile},
};

}  // namespace

double PsychometricFunction::offset(double x, double location) const {
  return by_ratio ? std::log(x / location) : x - location;
}

double Curve::chance_at(double level) const {
  return guess + (1 - guess - lapse) * function->rise(function->offset(level, location), spread);
}

double Curve::level_of_share(double share) const {
  if (share <= 0 || share >= 1)
    return std::copysign(std::numeric_limits<double>::infinity(), share - 0.5);
  const double offset = function->unit_offset(share) * function->stretch(spread);
  return function->by_ratio ? location * std::exp(offset) : location + offset;
}

double Curve::level_at(double chance) const {
  return level_of_share((chance - guess) / (1 - guess - lapse));
}

std::span<const PsychometricFunction> psychometric_functions() { return functions; }

}  // namespace limen
