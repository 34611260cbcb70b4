#include "analysis/psychometric/function.h"

#include <array>
#include <cmath>
#include <numbers>

namespace limen {
namespace {

double normal(double offset, double scale) { return normal_cdf(offset / scale); }
double logistic(double offset, double scale) { return 1 / (1 + std::exp(-offset / scale)); }
double weibull(double log_ratio, double slope) { return -std::expm1(-std::exp(slope * log_ratio)); }
double gumbel(double offset, double slope) { return weibull(offset * std::numbers::ln10, slope); }
double weibull_db(double offset, double slope) { return gumbel(offset / 20, slope); }

constexpr std::array functions{
    PsychometricFunction{"normal", "scale", false, normal},
    PsychometricFunction{"logistic", "scale", false, logistic},
    PsychometricFunction{"weibull-db", "slope", false, weibull_db},
    PsychometricFunction{"gumbel", "slope", false, gumbel},
    PsychometricFunction{"weibull", "slope", true, weibull},
    PsychometricFunction{"log-normal", "scale", true, normal},
};

}  // namespace

double PsychometricFunction::offset(double x, double location) const {
  return by_ratio ? std::log(x / location) : x - location;
}

std::span<const PsychometricFunction> psychometric_functions() { return functions; }

double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

}  // namespace limen
