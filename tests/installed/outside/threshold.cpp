#include <analysis/psychometric/fit.h>

#include <iostream>

int main() {
  const std::vector<limen::Counts> data{{{-2, 16, 100}, {0, 50, 100}, {2, 84, 100}}};
  const auto fits = limen::fit_curves({{limen::psychometric_functions().data(), 0, 0}}, data);
  std::cout << "SD " << fits[0].fit->curve.spread << '\n';
}
