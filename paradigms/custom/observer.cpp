#include "paradigms/custom/observer.h"

#include <fmt/format.h>

#include "analysis/psychometric/function.h"
#include "analysis/statistics/normal.h"

namespace limen::custom {
namespace {

using expression::Type;

bool is_silence(const Answer& answer) { return answer.by == Answer::By::silence; }

class Observer : public ModelObserver {
 public:
  Observer(const Script& script, const Setting* parameters) : scope_(script.scope) {
    const Section& keys = section("observer");
    for (const Setting* given : {script.display.protocol.find("observer"), parameters}) {
      if (given == nullptr) continue;
      keys.check(*given);
      whole_ = *given;
      // Another function has another kind of spread, and the two forms exclude each other.
      for (const auto& [key, other] :
           {std::pair{"scale", "slope"}, {"slope", "scale"}, {"aim", "level"}, {"level", "aim"}}) {
        if (given->find(key) != nullptr && given->find(other) == nullptr) settings_.erase(other);
      }
      for (const Setting& entry : given->entries()) settings_.insert_or_assign(entry.key(), entry);
    }
    const Setting& blamed = whole_.is_map() ? whole_ : script.display.protocol;
    if (settings_.contains("level") && settings_.contains("aim"))
      blamed.refuse("the simulated observer has both a 'level' and an 'aim'", "Remove one");
    const bool has_curve =
        std::ranges::any_of(std::array{"location", "scale", "slope", "guess"},
                            [&](const char* key) { return settings_.contains(key); });
    if (!settings_.contains("level") && !settings_.contains("aim") &&
        (has_curve || !script.drives.empty())) {
      blamed.refuse("the simulated observer needs a 'level'",
                    "Give it under 'observer' or in --params, as in {level: contrast, function: "
                    "weibull, location: 0.05, slope: 3}");
    }
    for (const Rule& rule : keys.rules) {
      if (rule.fallback != nullptr) settings_.try_emplace(rule.name, *rule.fallback);
      const auto setting = settings_.find(rule.name);
      if (setting != settings_.end() && rule.name != "function")
        formulas_[rule.name] = scope_.compile(setting->second, rule, 0);
    }
    if (settings_.contains("aim")) check_aim();
    if (settings_.contains("level")) check_curve(script);
  }

  [[nodiscard]] std::string description() const override {
    std::vector<std::string> parts;
    for (const Rule& rule : section("observer").rules) {
      if (!settings_.contains(rule.name) || (rule.name == "function" && function_ == nullptr))
        continue;
      const std::string text = trimmed(settings_.at(rule.name).text());
      parts.push_back(text.find(',') == std::string::npos
                          ? rule.name + ": " + text
                          : fmt::format("{}: {:?}", rule.name, text));
    }
    return fmt::format("psychometric {{{}}}", fmt::join(parts, ", "));
  }

  void require_able(const Task& /*task*/) const override {}

  [[nodiscard]] std::vector<double> answer_chances(
      const Trial& trial, std::optional<std::size_t> /*previous_answer*/) const override {
    Evaluation evaluation = seeing(trial);
    return settings_.contains("aim") ? chances_by_aim(trial, evaluation)
                                     : chances_by_verdict(trial, evaluation);
  }

  [[nodiscard]] Seconds response_time(const Trial& trial, Random& random) const override {
    Evaluation evaluation = seeing(trial);
    return Seconds{within("rt", 0, 60, evaluation) *
                   std::exp(random.normal(0, within("rt_spread", 0, 2, evaluation)))};
  }

 private:
  [[nodiscard]] const Formula& required(std::string_view key) const {
    const auto found = formulas_.find(key);
    if (found == formulas_.end())
      whole_.refuse(fmt::format("the observer's '{}' is missing", key), "Add it");
    return found->second;
  }

  void require_like(std::string_view key, const Type& type) const {
    Scope::require(required(key), {.dimension = type.dimension}, *required(key).source);
  }

  void check_aim() const {
    const Type& answers = scope_.variable("response").value.type;
    if (answers.sort != Type::Sort::number)
      required("aim").source->refuse("the answers are not numbers",
                                     "Give the observer a 'level' in place of it");
    require_like("aim", answers);
    require_like("sd", answers);
  }

  void check_curve(const Script& script) {
    function_ = &settings_.at("function").pick(psychometric_functions());
    if (!script.response.verdict())
      required("level").source->refuse("no answer is right or wrong",
                                       "Add a rule under 'correct', or give the observer an 'aim'");
    const Type& level = required("level").type;
    require_like("level", level);
    require_like("location", level);
    require_like(function_->spread_name,
                 function_->by_ratio || function_->spread_name == "slope" ? Type{} : level);
  }

  [[nodiscard]] Evaluation seeing(const Trial& trial) const {
    std::vector<Range> choices(scope_.graph().choices.size());
    for (std::size_t choice = 0; choice < choices.size(); ++choice) {
      const auto count = static_cast<std::uint64_t>(scope_.graph().choices[choice].count);
      choices[choice] = expression::exactly(
          static_cast<double>(keyed_bits(~trial.noise_seed, choice, 0) % count));
    }
    Evaluation evaluation(scope_.graph(), choices);
    for (const auto& [name, value] : trial.values) {
      if (const Scope::Variable* variable = scope_.find(name))
        evaluation.set(variable->value.node, scope_.restored(*variable, value));
    }
    return evaluation;
  }

  double within(std::string_view key, double least, double most, Evaluation& evaluation) const {
    const double value = evaluation(required(key)).low;
    if (value < least || value > most) {
      required(key).source->refuse(fmt::format("{:g} is out of range", value),
                                   most < HUGE_VAL
                                       ? fmt::format("Keep it from {:g} to {:g}", least, most)
                                       : "Keep it above 0");
    }
    return value;
  }

  double chance_of_right(std::optional<double> by_luck, Evaluation& evaluation) const {
    const double lapse = within("lapse", 0, 1, evaluation);
    if (function_ == nullptr) return 1 - lapse;
    constexpr double tiny = 1e-300;
    const double lowest = function_->by_ratio ? tiny : -HUGE_VAL;
    const Curve curve{
        function_, within("location", lowest, HUGE_VAL, evaluation),
        within(function_->spread_name, tiny, HUGE_VAL, evaluation),
        formulas_.contains("guess") ? within("guess", 0, 1, evaluation) : by_luck.value_or(lapse),
        lapse};
    return curve.chance_at(std::max(lowest, evaluation(required("level")).low));
  }

  std::vector<double> chances_by_verdict(const Trial& trial, Evaluation& evaluation) const {
    // Silence is chosen only where nothing else is as right, or as wrong.
    const auto is_open = [&](const Answer& answer) {
      return !is_silence(answer) ||
             std::ranges::count(trial.answers, answer.correct, &Answer::correct) == 1;
    };
    std::array<double, 2> counts{};
    double spoken = 0;
    for (const Answer& answer : trial.answers) {
      counts.at(answer.correct ? 1 : 0) += is_open(answer) ? 1 : 0;
      spoken += is_open(answer) ? 1 : 0;
    }
    const double right = chance_of_right(number_of(trial.values.at("chance")), evaluation);
    std::vector<double> chances;
    for (const Answer& answer : trial.answers) {
      const double share = answer.correct ? right / counts[1] : (1 - right) / counts[0];
      chances.push_back(!is_open(answer) ? 0 : std::ranges::min(counts) == 0 ? 1 / spoken : share);
    }
    return chances;
  }

  /// Each answer gets the errors that are nearest to it.
  std::vector<double> chances_by_aim(const Trial& trial, Evaluation& evaluation) const {
    const double aim = evaluation(required("aim")).low;
    const double sd = within("sd", 1e-300, HUGE_VAL, evaluation);
    const double lapse = within("lapse", 0, 1, evaluation);
    std::vector<double> values;
    for (const Answer& answer : trial.answers) {
      if (!is_silence(answer))
        values.push_back(
            scope_.restored(scope_.variable("response"), answer.values.at("response")).low);
    }
    const std::multiset<double> sorted(values.begin(), values.end());
    const bool circular = trial.dial && trial.dial->circular;
    const double step = circular ? values[1] - values[0] : 0;
    const double period = step * static_cast<double>(values.size());
    const auto between = [&](double low, double high) {
      return normal_cdf(high / sd) - normal_cdf(low / sd);
    };
    std::vector<double> chances(trial.answers.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      const double value = values[index];
      const auto [first, above] = sorted.equal_range(value);
      double share =
          between(first == sorted.begin() ? -HUGE_VAL : (*std::prev(first) + value) / 2 - aim,
                  above == sorted.end() ? HUGE_VAL : (*above + value) / 2 - aim) /
          static_cast<double>(std::distance(first, above));
      if (circular) {
        constexpr int turns = 8;
        share = 0;
        for (int turn = -turns; turn <= turns; ++turn) {
          const double error = std::remainder(value - aim, period) + turn * period;
          share += between(error - step / 2, error + step / 2);
        }
      }
      chances[index] = (1 - lapse) * share + lapse / static_cast<double>(values.size());
    }
    return chances;
  }

  Scope scope_;
  Setting whole_;
  std::map<std::string, Setting, std::less<>> settings_;
  std::map<std::string, Formula, std::less<>> formulas_;
  const PsychometricFunction* function_ = nullptr;
};

}  // namespace

std::unique_ptr<ModelObserver> read_observer(const Script& script, const Setting* parameters) {
  return std::make_unique<Observer>(script, parameters);
}

}  // namespace limen::custom
