#include "analysis/psychometric/function.h"

#include <algorithm>

#include "tests/support/property.h"

namespace limen::test {
namespace {

double rise(std::string_view name, double x, double location, double spread) {
  const auto function =
      std::ranges::find(psychometric_functions(), name, &PsychometricFunction::name);
  return function->rise(function->offset(x, location), spread);
}

TEST(PsychometricFunction, MatchesValuesWorkedByHand) {
  EXPECT_NEAR(rise("normal", 3, 1, 2), 0.841344746, 1e-9);          // Φ(1)
  EXPECT_NEAR(rise("logistic", 3, 1, 2), 0.731058579, 1e-9);        // 1 / (1 + 1/e)
  EXPECT_NEAR(rise("weibull-db", -30, -20, 2), 0.095162582, 1e-9);  // 1 − exp(−0.1)
  EXPECT_NEAR(rise("gumbel", -1.5, -1, 2), 0.095162582, 1e-9);
  EXPECT_NEAR(rise("weibull", 0.2, 0.1, 3), 0.999664537, 1e-9);  // 1 − exp(−8)
  EXPECT_NEAR(rise("log-normal", 2, 1, 1), 0.755891404, 1e-9);   // Φ(ln 2)
}

TEST(PsychometricFunction, RisesFromZeroToOne) {
  for_all([] {
    const double low = between(1e-3, 50);
    const double high = low + between(0, 50);
    const double location = between(1e-3, 50);
    const double spread = between(0.01, 20);
    for (const PsychometricFunction& function : psychometric_functions()) {
      const std::array values{0.0, rise(function.name, low, location, spread),
                              rise(function.name, high, location, spread), 1.0};
      RC_ASSERT(values[0] <= values[1] && values[1] <= values[2] && values[2] <= values[3]);
    }
  });
}

}  // namespace
}  // namespace limen::test
