#include "tests/support/gabor_fit.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <complex>

namespace limen::test {
namespace {

constexpr double turn = 2 * M_PI;

/// In centimetres on the glass.
struct Sample {
  double x, y, luminance;
};

enum Parameter { centre_x, centre_y, wave_x, wave_y, phase, sd, contrast, background, parameters };
using Vector = Eigen::Matrix<double, parameters, 1>;

double model(const Vector& p, const Sample& at) {
  const double x = at.x - p[centre_x];
  const double y = at.y - p[centre_y];
  return p[background] * (1 + p[contrast] * std::exp(-(x * x + y * y) / (2 * p[sd] * p[sd])) *
                                  std::cos(turn * (p[wave_x] * x + p[wave_y] * y + p[phase])));
}

std::vector<Sample> quadrant(const Photograph& photo, int x_sign, int y_sign) {
  constexpr double fixation_cm = 0.5;
  std::vector<Sample> samples;
  for (int row = 0; row < photo.rows; ++row) {
    for (int column = 0; column < photo.columns; ++column) {
      const double x = ((column + 0.5) / photo.columns - 0.5) * photo.width_cm;
      const double y = (0.5 - (row + 0.5) / photo.rows) * photo.height_cm;
      if (x * x_sign > fixation_cm && y * y_sign > fixation_cm) {
        samples.push_back({x, y, photo.luminance(column, row)});
      }
    }
  }
  return samples;
}

/// The envelope from the moments of the squared deviations. Drops the samples far from it.
Vector envelope_by_moments(std::vector<Sample>& samples) {
  Vector p = Vector::Zero();
  for (const Sample& s : samples)
    p[background] += s.luminance / static_cast<double>(samples.size());
  double energy = 0;
  double square = 0;
  for (const Sample& s : samples) {
    const double weight = std::pow(s.luminance - p[background], 2);
    energy += weight;
    p[centre_x] += weight * s.x;
    p[centre_y] += weight * s.y;
    square += weight * (s.x * s.x + s.y * s.y);
    p[contrast] = std::max(p[contrast], std::sqrt(weight) / p[background]);
  }
  p.head<2>() /= energy;
  p[sd] = std::sqrt(square / energy - p.head<2>().squaredNorm());
  std::erase_if(samples, [&](const Sample& s) {
    return std::hypot(s.x - p[centre_x], s.y - p[centre_y]) > 3 * p[sd];
  });
  return p;
}

/// The carrier from the peak of the Fourier transform, in its upper half.
void find_carrier(const std::vector<Sample>& samples, Vector& p) {
  const double step = 0.1 / p[sd];
  constexpr int steps = 20;
  double highest = 0;
  for (int i = -steps; i <= steps; ++i) {
    for (int j = 0; j <= steps; ++j) {
      std::complex<double> sum;
      for (std::size_t index = 0; index < samples.size(); index += 7) {
        const Sample& s = samples[index];
        const double cycles = step * (i * (s.x - p[centre_x]) + j * (s.y - p[centre_y]));
        sum += (s.luminance - p[background]) * std::polar(1.0, -turn * cycles);
      }
      if (std::abs(sum) <= highest) continue;
      highest = std::abs(sum);
      p[wave_x] = step * i;
      p[wave_y] = step * j;
      p[phase] = std::arg(sum) / turn;
    }
  }
}

void gauss_newton_step(const std::vector<Sample>& samples, Vector& p) {
  constexpr double nudge = 1e-7;
  Eigen::Matrix<double, parameters, parameters> curvature;
  curvature.setZero();
  Vector slope = Vector::Zero();
  for (const Sample& sample : samples) {
    const double here = model(p, sample);
    Vector gradient;
    for (int index = 0; index < parameters; ++index) {
      Vector nudged = p;
      nudged[index] += nudge;
      gradient[index] = (model(nudged, sample) - here) / nudge;
    }
    curvature += gradient.lazyProduct(gradient.transpose());
    slope += gradient * (sample.luminance - here);
  }
  p += curvature.llt().solve(slope);
}

}  // namespace

double Photograph::luminance(int column, int row) const {
  const double code = rgb.at(std::size_t{3} * (row * columns + column));
  return black + (white - black) * std::pow(code / 255, gamma);
}

FittedGabor fit_gabor(const Photograph& photograph, int x_sign, int y_sign) {
  std::vector<Sample> samples = quadrant(photograph, x_sign, y_sign);
  Vector p = envelope_by_moments(samples);
  find_carrier(samples, p);
  for (int step = 0; step < 6; ++step) gauss_newton_step(samples, p);
  const double degree_cm = photograph.distance_cm * turn / 360;
  const auto degrees = [](double y, double x) { return std::atan2(y, x) * 360 / turn; };
  return {.eccentricity_deg = degrees(p.head<2>().norm(), photograph.distance_cm),
          .direction_deg = degrees(p[centre_y], p[centre_x]),
          .orientation_deg = degrees(p[wave_y], p[wave_x]) - 90,
          .cycles_per_deg = std::hypot(p[wave_x], p[wave_y]) * degree_cm,
          .envelope_sd_deg = p[sd] / degree_cm,
          .contrast = p[contrast],
          .background = p[background],
          .phase_cycles = p[phase]};
}

}  // namespace limen::test
