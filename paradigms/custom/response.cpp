#include "paradigms/custom/response.h"

#include <fmt/format.h>

#include <array>

#include "paradigms/expression/functions.h"

namespace limen::custom {
namespace {

using expression::clearly_less;
using expression::exactly;
using expression::Type;

constexpr int most_steps = 3600;
constexpr std::size_t most_targets = 200;

}  // namespace

ResponsePlan::ResponsePlan(const Display& display, Scope& scope)
    : display_(&display), source_(&display.protocol["response"]) {
  section("response").check(*source_);
  const Setting* keys = source_->find("keys");
  const Setting* click = source_->find("click");
  const Setting* adjust = source_->find("adjust");
  if (std::ranges::count(std::array{keys, click, adjust}, nullptr) != 2)
    source_->refuse("it needs one way to answer", "Give just one of 'keys', 'click' and 'adjust'");
  if (keys != nullptr) read_keys(*keys, scope.graph().nominal);
  if (click != nullptr) read_clicks(*click, scope.graph().nominal);
  if (adjust != nullptr) read_dial(*adjust, scope);
  choice_ = scope.add_response(answers_);
  scope.finish();
  read_rules(scope);
}

void ResponsePlan::read_keys(const Setting& keys, Hertz nominal) {
  const std::span<const Setting> answers = keys.is_map() ? keys.entries() : keys.one_or_more();
  if (answers.empty()) keys.refuse("there are none", "Name some, as in [left, right]");
  std::vector<Setting> names;
  for (const Setting& answer : answers) {
    static_cast<void>(answer.text());
    names.push_back(keys.is_map() ? answer.with_text(answer.key()) : answer);
  }
  read_new_keys(names, keys_);
  answers_ = read_column("response", answers, nominal);
}

void ResponsePlan::read_clicks(const Setting& clicks, Hertz nominal) {
  by_ = Answer::By::click;
  std::vector<Setting> names;
  for (const Setting& answer : clicks.entries()) {
    names.push_back(Setting::of_option(clicks.where().source, answer.key()));
    if (answer.is_map()) continue;
    static_cast<void>(answer.one_of({"anywhere"}));
    if (&answer != &clicks.entries().back())
      answer.refuse("no click would reach the answers after it", "Put it last");
  }
  if (names.empty() || names.size() > most_targets)
    clicks.refuse("it has " + counted(names.size(), "answer"),
                  fmt::format("Give from 1 to {}", most_targets));
  answers_ = read_column("response", names, nominal);
}

void ResponsePlan::read_dial(const Setting& adjust, Scope& scope) {
  by_ = Answer::By::dial;
  const Section& keys = section("adjust");
  keys.check(adjust);
  std::vector<Expression> given;
  for (const char* key : {"from", "to", "step"}) {
    given.push_back(scope.compile(adjust[key].text(), adjust[key], 0));
    if (given.back().uses != 0 || given.back().type.sort != Type::Sort::number)
      adjust[key].refuse("it must be the same number on every trial",
                         "Give one, and add any variable to 'response' where that is used");
  }
  answers_ = {.name = "response", .type = unify(scope.graph(), given, "from, to and step", adjust)};
  Evaluation constants(scope.graph(), {});
  const double from = constants(given[0]).low;
  const double step = constants(given[2]).low;
  const double steps = (constants(given[1]).low - from) / step;
  if (step <= 0 || steps < 1.5 || steps > most_steps + 0.5 ||
      std::abs(std::remainder(steps, 1)) > 1e-6) {
    adjust["step"].refuse(fmt::format("it makes {:.5g} steps of the range", steps),
                          fmt::format("Put 'to' above 'from', by 2 to {} whole steps", most_steps));
  }
  circular_ = read_yes(*keys.find(adjust, "circular"));
  for (int position = 0; position < std::lround(steps) + (circular_ ? 0 : 1); ++position) {
    answers_.values.push_back(from + position * step);
    answers_.texts.push_back(scope.graph().text_for(answers_.values.back(), answers_.type));
  }
}

void ResponsePlan::read_rules(Scope& scope) {
  const Section& keys = section("response");
  limit_ = scope.compile(*source_, keys, "limit", 0);
  withhold_ = scope.compile(*source_, keys, "withhold", 0);
  const Setting* withhold = source_->find("withhold");
  if (withhold != nullptr && !limit_)
    withhold->refuse("the trial would wait for ever", "Add a 'limit'");
  correct_ =
      scope.compile(display_->protocol, section("protocol"), "correct", expression::uses_response);
  if (correct_ && (correct_->uses & expression::uses_response) == 0)
    correct_->source->refuse("it does not look at the response", "Write, say, response == side");
  if (by_ == Answer::By::click) {
    const Section& target = section("target");
    for (const Setting& answer : (*source_)["click"].entries()) {
      std::optional<Target>& own = targets_.emplace_back();
      if (!answer.is_map()) continue;
      target.check(answer);
      const auto part = [&](const char* key) {
        return scope.compile(answer, target, key, 0).value();
      };
      own = {part("x"), part("y"), part("eccentricity"), part("angle"), part("radius"), &answer};
    }
  }
  if (by_ == Answer::By::dial)
    start_ = scope.compile((*source_)["adjust"], section("adjust"), "start", 0);
  if (start_) Scope::require(*start_, answers_.type, *start_->source);
  if (correct_ || withhold != nullptr) verdict_ = scope.add_verdict();
}

std::pair<Range, Range> ResponsePlan::Target::centre(Evaluation& evaluation) const {
  return {evaluation(x) + evaluation(eccentricity) * cosine(evaluation(angle)),
          evaluation(y) + evaluation(eccentricity) * sine(evaluation(angle))};
}

void ResponsePlan::check_targets(Evaluation& evaluation) const {
  const Point corner = point_from(half_size(display_->rig.geometry));
  for (auto target = targets_.begin(); target != targets_.end() && *target; ++target) {
    const Target& own = **target;
    const Range radius = own.radius.checked(evaluation);
    const auto [x, y] = own.centre(evaluation);
    if (x.magnitude() > corner.x.value || y.magnitude() > corner.y.value)
      throw Doubt(*own.source, "the target is off the screen",
                  fmt::format("Keep it within {:.3g} deg to a side, and {:.3g} deg up or down",
                              corner.x.value, corner.y.value));
    for (auto earlier = targets_.begin(); earlier != target; ++earlier) {
      const auto [other_x, other_y] = (*earlier)->centre(evaluation);
      const double apart = std::hypot(absolute(x - other_x).low, absolute(y - other_y).low);
      if (apart + radius.low <= evaluation((*earlier)->radius).high)
        throw Doubt(
            *own.source,
            fmt::format("no click would reach it, as '{}' covers it", (*earlier)->source->key()),
            "Move it, or list it first");
    }
  }
}

void ResponsePlan::check(Evaluation& evaluation) const {
  check_targets(evaluation);
  if (const Range start = start_ ? evaluation(*start_) : Range{};
      start_ && !circular_ &&
      (clearly_less(start.low, answers_.values.front()) ||
       clearly_less(answers_.values.back(), start.high)))
    throw Doubt(*start_->source, "it is outside the range", "Keep it between 'from' and 'to'");
  const bool withholds = evaluation(withhold_.value()).surely();
  if (!correct_) return;
  evaluation(*correct_);
  if (withholds || by_ == Answer::By::dial) return;
  evaluation.widen(choice_);
  for (std::size_t answer = 0; answer < count(); ++answer) {
    evaluation.set_choice(choice_, exactly(static_cast<double>(answer)));
    if (evaluation(*correct_).surely()) return;
  }
  throw Doubt(*correct_->source, "no answer is right",
              "Add the answer that is missing or, where all are as good, let a variable draw the "
              "right one");
}

std::size_t ResponsePlan::start_of_dial(Evaluation& evaluation, Random& random) const {
  if (!start_) return random.below(count());
  const Range steps = (evaluation(*start_) - exactly(answers_.values[0])) /
                      exactly(answers_.values[1] - answers_.values[0]);
  return static_cast<std::size_t>(
      modulo(floored(steps + exactly(0.5)), exactly(static_cast<double>(count()))).low);
}

void ResponsePlan::add_answers(Trial& trial, const Scope& scope, Evaluation& evaluation,
                               Random& random) const {
  const bool withholds = evaluation(withhold_.value()).surely();
  const std::vector<const Scope::Variable*> variables = scope.variables();
  for (std::size_t index = 0; index < count(); ++index) {
    evaluation.set_choice(choice_, exactly(static_cast<double>(index)));
    Answer& answer = trial.answers.emplace_back(
        Answer{.key = by_ == Answer::By::key ? keys_[index] : Key{},
               .correct = !withholds && (!correct_ || evaluation(*correct_).surely()),
               .by = by_});
    for (const Scope::Variable* variable : variables) {
      if ((variable->value.uses & expression::uses_response) != 0)
        answer.values[variable->name] = scope.stored(*variable, evaluation);
    }
    if (by_ != Answer::By::click || !targets_[index]) continue;
    const Target& target = *targets_[index];
    const auto [x, y] = target.centre(evaluation);
    answer.target = {{{x.low}, {y.low}}, {evaluation(target.radius).low}};
  }
  // Where one answer is always the right one, as in a staircase on "longer", no guess rate follows.
  const bool can_guess =
      correct_ && (correct_->uses & expression::uses_chance) != 0 && !withholds && count() > 1;
  const auto right = static_cast<double>(std::ranges::count(trial.answers, true, &Answer::correct));
  trial.values["chance"] = can_guess ? Value{right / static_cast<double>(count())} : Value{};
  // Keeping still says nothing of the level.
  if (withholds && trial.staircase) trial.staircase->is_catch = true;
  if (limit_)
    trial.answers.push_back({.correct = withholds || !verdict_, .by = Answer::By::silence});
  if (by_ == Answer::By::dial) trial.dial = Dial{start_of_dial(evaluation, random), circular_};
  trial.scored = verdict_.has_value();
}

std::string ResponsePlan::description() const {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < keys_.size(); ++index) {
    const std::string key = name_of(keys_[index]);
    parts.push_back(
        key == lower_case(answers_.texts[index]) ? key : key + " for " + answers_.texts[index]);
  }
  std::string text = fmt::format("by key ({})", fmt::join(parts, ", "));
  if (by_ == Answer::By::click)
    text = fmt::format("by a click ({})", fmt::join(answers_.texts, ", "));
  if (by_ == Answer::By::dial) {
    text = fmt::format("by adjustment, in {} from {} to {}", counted(count(), "step"),
                       answers_.texts.front(), answers_.texts.back());
  }
  return correct_ ? fmt::format("{}, correct if {}", text, trimmed(correct_->source->text()))
                  : text;
}

}  // namespace limen::custom
