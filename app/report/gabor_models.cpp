
#include <algorithm>
#include <cmath>

#include "analysis/category/likelihood.h"
#include "analysis/category/prediction.h"
#include "analysis/parallel.h"
#include "analysis/statistics/across.h"
#include "app/report/gabor_plates.h"

namespace limen {
namespace {

using Kind = Chart::Series::Kind;
using Observer = CategoryData::Observer;

CategoryParameters parameters_from(const std::vector<double>& draw, const CategoryModel& model,
                                   const CategoryDesign& design) {
  CategoryParameters parameters;
  const std::vector<double*> numbers = model.numbers_in(parameters, design);
  for (std::size_t index = 0; index < numbers.size(); ++index) *numbers[index] = draw[index];
  return parameters;
}

/// The two things that are plotted of a response.
enum Measure : std::size_t { button, first_category };

double measure_of(Measure measure, int response, const CategoryDesign& design) {
  if (measure == button) return response + 1;
  return 2 * response < design.responses ? 1 : 0;
}

/// Bins of orientation within each condition, numbered straight through.
class Bins {
 public:
  explicit Bins(const CategoryData& data) {
    std::vector<std::vector<double>> orientations(data.conditions.size());
    for (const Observer& observer : data.observers) {
      for (const CategoryTrial& trial : observer.trials)
        orientations[trial.condition].push_back(trial.orientation);
    }
    for (const std::vector<double>& own : orientations) {
      firsts_.push_back(places.size());
      const OrientationBins& bins = by_condition_.emplace_back(own);
      for (std::size_t bin = 0; bin < bins.size(); ++bin)
        places.emplace_back(firsts_.size() - 1, bins.centre(bin));
    }
  }

  [[nodiscard]] std::size_t of(const CategoryTrial& trial) const {
    return firsts_[trial.condition] + by_condition_[trial.condition].index_of(trial.orientation);
  }

  /// Each bin's condition and orientation.
  std::vector<std::pair<std::size_t, double>> places;

 private:
  std::vector<OrientationBins> by_condition_;
  std::vector<std::size_t> firsts_;
};

/// By bin, and then by measure.
using Binned = std::vector<std::array<Mean, 2>>;

/// For each draw, on the observer's own trials, each after the response that really came before.
std::vector<Binned> expected_of(const Observer& observer, const CategoryModel& model,
                                const FitSummary& fit, const Bins& bins) {
  const int responses = observer.design.responses;
  std::vector<CategoryTrial> alternatives;
  int previous = -1;
  for (const CategoryTrial& trial : observer.trials) {
    for (int response = 0; response < responses; ++response)
      alternatives.push_back({trial.condition, trial.orientation, response, response == previous});
    previous = trial.response;
  }
  CategoryLikelihood likelihood(model, observer.design, alternatives);
  std::vector<float> chances(alternatives.size());
  std::vector<Binned> expected;
  for (const std::vector<double>& draw : fit.some_draws) {
    likelihood.chances(parameters_from(draw, model, observer.design), chances);
    Binned& binned = expected.emplace_back(bins.places.size());
    const float* chance = chances.data();
    for (const CategoryTrial& trial : observer.trials) {
      std::array<double, 2> sums{};
      double total = 0;
      for (int response = 0; response < responses; ++response, ++chance) {
        total += *chance;
        for (const Measure measure : {button, first_category})
          sums[measure] += *chance * measure_of(measure, response, observer.design);
      }
      auto& means = binned[bins.of(trial)];
      for (const Measure measure : {button, first_category})
        means[measure].add(sums[measure] / total);
    }
  }
  return expected;
}

std::optional<Estimate> observed(const CategoryData& data, const std::vector<Binned>& by_observer,
                                 std::size_t bin, Measure measure) {
  std::vector<Mean> means;
  Counts counts;
  for (const Binned& own : by_observer) {
    const Mean& mean = own[bin][measure];
    if (mean.count() == 0) continue;
    means.push_back(mean);
    counts.push_back(
        {0, static_cast<int>(std::lround(mean.value().value() * mean.count())), mean.count()});
  }
  if (means.empty()) return std::nullopt;
  if (measure == first_category) return share_across(counts);
  const auto [mean, low, high] = mean_across(means);
  return Estimate{mean, std::max(1.0, low),
                  std::min<double>(data.observers.front().design.responses, high)};
}

/// Over the draws, of the mean over observers of `value(observer, draw)`.
template <class Value>
Estimate group_band(std::size_t observers, Value value) {
  std::vector<double> draws(few_draws);
  for (std::size_t draw = 0; draw < few_draws; ++draw) {
    Mean mean;
    for (std::size_t observer = 0; observer < observers; ++observer)
      mean.add(value(observer, draw));
    draws[draw] = mean.value().value();
  }
  return band_of(draws);
}

std::vector<Plate> response_plates(const CategoryData& data, const FitGrid& grid) {
  const Bins bins(data);
  std::vector<Binned> responses;
  for (const Observer& observer : data.observers) {
    Binned& binned = responses.emplace_back(bins.places.size());
    for (const CategoryTrial& trial : observer.trials) {
      for (const Measure measure : {button, first_category})
        binned[bins.of(trial)][measure].add(measure_of(measure, trial.response, observer.design));
    }
  }
  std::vector<std::vector<Binned>> expected(grid.jobs.size());
  for_each_in_parallel(expected.size(), [&](std::size_t job) {
    expected[job] = expected_of(data.observers[job / grid.models],
                                category_model(grid.jobs[job].model), grid.fits[job], bins);
  });

  const std::string caption =
      " Lines and bands are each model's posterior mean and 95% interval on the same trials. " +
      bars_caption(grid.observers());
  std::vector<Plate> plates{
      {"mean-response", "Mean response by orientation",
       "Responses run from sure category 1 to sure category 2." + caption},
      {"category-1", "Choices of category 1 by orientation",
       "The share of trials on which the narrow category was chosen." + caption}};
  for (const Measure measure : {button, first_category}) {
    for (std::size_t model = 0; model < grid.models; ++model) {
      Chart chart{
          grid.name(model), grid.doubt(model), Chart::Axis{"orientation (deg)"},
          Chart::Axis{measure == button ? "mean response (key, from 1)" : "proportion category 1"}};
      for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
        chart.series.push_back({cue_label(data.conditions[condition]), Kind::points, condition});
        chart.series.push_back({"", Kind::curve, condition});
      }
      for (std::size_t bin = 0; bin < bins.places.size(); ++bin) {
        const auto [condition, orientation] = bins.places[bin];
        const std::optional<Estimate> found = observed(data, responses, bin, measure);
        if (!found) continue;
        chart.series[2 * condition].points.push_back({orientation, *found, 0.85});
        chart.series[2 * condition + 1].points.push_back(
            {orientation, group_band(grid.observers(), [&](std::size_t observer, std::size_t draw) {
               return expected[observer * grid.models + model][draw][bin][measure].value();
             })});
      }
      plates[measure].charts.push_back(chart);
    }
  }
  if (!data.with_confidence) plates.erase(plates.begin());
  return plates;
}

Chart boundary_chart(const CategoryData& data, const FitGrid& grid, std::size_t index) {
  const CategoryModel& model = category_model(grid.jobs[index].model);
  const int count =
      std::ranges::min(data.observers, {}, [](const Observer& own) { return own.design.responses; })
          .design.responses -
      1;
  Chart chart{grid.name(index), grid.doubt(index), Chart::Axis{"measurement noise, σ (deg)"},
              Chart::Axis{"boundary, |x| (deg)", 0, 30}};
  for (int boundary = 0; boundary < count; ++boundary) {
    chart.series.push_back(
        boundary == count / 2
            ? Chart::Series{"category boundary", Kind::curve, 0}
            : Chart::Series{"confidence boundaries", Kind::thin, Chart::Series::gray});
  }
  std::vector<CategoryParameters> draws;
  for (std::size_t observer = 0; observer < grid.observers(); ++observer) {
    for (const std::vector<double>& draw : grid.at(observer, index).some_draws)
      draws.push_back(parameters_from(draw, model, data.observers[observer].design));
  }
  std::vector<std::vector<double>> found(draws.size());
  for (int sigma = 0; sigma <= 15; ++sigma) {
    for (std::size_t draw = 0; draw < draws.size(); ++draw)
      found[draw] =
          boundaries_at(model, data.observers[draw / few_draws].design, draws[draw], sigma);
    for (int boundary = 0; boundary < count; ++boundary) {
      const Estimate band =
          group_band(grid.observers(), [&](std::size_t observer, std::size_t draw) {
            return found[observer * few_draws + draw][boundary];
          });
      std::vector<Chart::Point>& points = chart.series[boundary].points;
      // A line ends where it leaves the chart.
      if (points.empty() || points.back().y.median < chart.y.high)
        points.push_back({1.0 * sigma, band});
    }
  }
  return chart;
}

}  // namespace

std::vector<Plate> category_model_plates(const CategoryData& data, const FitGrid& grid) {
  std::vector<Plate> plates = response_plates(data, grid);
  Plate boundaries{"boundaries", "Boundaries against noise",
                   "Where each model parts its responses, as the mean over observers. The band is "
                   "a 95% posterior interval."};
  for (std::size_t model = 0; model < grid.models; ++model) {
    if (category_model(grid.jobs[model].model).kind != CategoryModel::Kind::by_condition)
      boundaries.charts.push_back(boundary_chart(data, grid, model));
  }
  if (!boundaries.charts.empty()) plates.push_back(boundaries);
  return plates;
}

Plate free_boundary_plate(const CategoryData& data, const FitGrid& grid) {
  const std::size_t conditions = data.conditions.size();
  Chart chart{"free", grid.doubt(0), Chart::Axis{"measurement noise, σ (deg)"},
              Chart::Axis{"category boundary, |x| (deg)"}};
  for (int condition = 0; condition < std::ssize(data.conditions); ++condition)
    chart.series.push_back({cue_label(data.conditions[condition]), Kind::points, condition});
  double most_noise = 1;
  for (std::size_t observer = 0; observer < grid.observers(); ++observer) {
    Chart::Series own{"", Kind::thin, Chart::Series::gray};
    for (std::size_t condition = 0; condition < conditions; ++condition) {
      if (!grid.jobs[observer].parameters[condition].informed) continue;
      // The parameters are each sigma, psi, and then each k.
      const std::vector<Marginal>& fitted = grid.at(observer, 0).parameters;
      own.points.push_back(
          {fitted[condition].quantiles.median, fitted[conditions + 1 + condition].quantiles});
      chart.series[condition].points.push_back(own.points.back());
      most_noise = std::max(most_noise, own.points.back().x);
    }
    chart.series.push_back(own);
  }
  Chart::Series best{"optimal", Kind::dashed};
  for (int step = 0; step <= 20; ++step) {
    const double sigma = most_noise * step / 20;
    best.points.push_back(
        {sigma, exactly(boundaries_at(category_model("bayes"), data.observers.front().design,
                                      {.k = {0}}, sigma)
                            .front())});
  }
  chart.series.push_back(best);
  return {"free-boundaries",
          "A free boundary for each cue",
          "Fitted to choices alone, with nothing to tie the boundary to the noise. Points are "
          "posterior medians with 95% intervals, and lines join each observer's.",
          {chart}};
}

}  // namespace limen
