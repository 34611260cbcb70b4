#pragma once

#include "analysis/inference/sampler.h"

namespace limen {

/// Of a point in the unit cube. It need not be smooth, and each thread has its own.
using LogLikelihood = std::function<double(std::span<const double>)>;

/// Samples a posterior of a few parameters, whose prior is uniform on the unit cube, without
/// gradients. Each chain is a population that goes from the prior to the posterior by sequential
/// Monte Carlo (Del Moral, Doucet & Jasra 2006), with differential-evolution moves (ter Braak
/// 2006), and moves on until the diagnostics pass. Each likelihood counts as a gradient.
Sample sample_by_tempering(const std::function<LogLikelihood()>& make_likelihood,
                           std::size_t dimensions, const SamplerSettings& settings);

}  // namespace limen
