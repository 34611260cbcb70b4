#include "app/fitting/batch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <mutex>
#include <utility>

#include "analysis/parallel.h"
#include "app/fitting/draws.h"
#include "app/fitting/kept.h"

namespace limen {
namespace {

/// A bar at a terminal, and otherwise a line for each tenth.
class Progress {
 public:
  explicit Progress(std::size_t total) : total_(total) {
    if (terminal_) show();
  }

  void advance(bool was_kept) {
    const std::lock_guard lock(mutex_);
    ++done_;
    kept_ += was_kept ? 1 : 0;
    if (terminal_ || 10 * done_ / total_ > 10 * (done_ - 1) / total_) show();
  }

  void warn_once(const std::string& text) {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(warned_, true)) fmt::print(stderr, "{}{}\n", terminal_ ? "\n" : "", text);
  }

 private:
  void show() const {
    constexpr std::size_t width = 20;
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
    fmt::print(stderr, "[{:-<{}}] {} of {} fits{}, {:.0f} s{}",
               std::string(width * done_ / total_, '#'), width, done_, total_,
               kept_ > 0 ? fmt::format(" ({} kept from before)", kept_) : "", time.count(),
               terminal_ && done_ < total_ ? '\r' : '\n');
  }

  std::size_t total_, done_ = 0, kept_ = 0;
  bool terminal_ = isatty(STDERR_FILENO) != 0, warned_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
};

FitSummary fit_one(const Job& job, const BatchSettings& settings, Progress& progress) {
  std::optional<KeptFit> kept;
  if (settings.kept) kept.emplace(*settings.kept, job);
  std::optional<Fit> fit = kept && !settings.refit ? kept->load() : std::nullopt;
  const bool was_kept = fit.has_value();
  if (!was_kept) {
    in_isolation([&] { fit = job.run(); });
    try {
      if (kept) kept->save(*fit);
    } catch (const std::system_error& error) {
      progress.warn_once(fmt::format("Fits are not being kept: {}.", error.what()));
    }
  }
  if (settings.draws) write_draws(*settings.draws, job, fit->sample);
  progress.advance(was_kept);
  return FitSummary(*fit);
}

}  // namespace

std::vector<FitSummary> fit_all(const std::vector<Job>& jobs, const BatchSettings& settings) {
  Progress progress(jobs.size());
  std::vector<FitSummary> summaries(jobs.size());
  with_threads(settings.threads, [&] {
    for_each_in_parallel(jobs.size(), [&](std::size_t index) {
      summaries[index] = fit_one(jobs[index], settings, progress);
    });
  });
  return summaries;
}

}  // namespace limen
