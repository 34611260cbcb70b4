#include "app/commands/setup.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/printing/output.h"

namespace limen {

Rig choose_rig(const RigOptions& options, bool for_real_run) {
  if (options.rig) return read_rig(*options.rig);
  const std::filesystem::path saved = saved_rig_path();
  if (exists(saved)) return read_rig(saved);
  if (!for_real_run) return reference_rig();
  throw InputError(
      {saved.string()}, "a real run needs a rig file, and there is none",
      "Make one with 'limen rig new', give --rig FILE, or try the experiment with --pilot");
}

Enrolment enrolment_from(const ObserverOptions& options, FileKind kind, const Protocol& protocol) {
  if (options.force && kind == FileKind::real) {
    throw InputError({"--force"}, "real data is never replaced",
                     "Void a session with 'limen amend'");
  }
  if (options.data && options.data->empty()) {
    throw InputError({"--data"}, "the path is empty", "Give a folder, or leave the option out");
  }
  Enrolment enrolment{
      .observer = options.observer,
      .kind = kind,
      .data = options.data ? std::filesystem::path(*options.data) : default_data_folder(),
      .seed = options.seed,
      .start_over = options.force};
  if (protocol.kind->level_is_condition)
    refuse_options(protocol.kind->is_custom ? "custom" : "dot",
                   {{"--contrast", options.contrast.has_value()}});
  if (options.contrast) {
    enrolment.level = read_fixed_level(Setting::of_option("--contrast", *options.contrast),
                                       protocol.paradigm->ceiling());
  }
  return enrolment;
}

void refuse_options(std::string_view kind,
                    std::initializer_list<std::pair<const char*, bool>> given) {
  for (const auto& [option, is_given] : given) {
    if (is_given)
      throw InputError({option}, fmt::format("it is not for {} experiments", kind), "Leave it out");
  }
}

bool is_by_condition(const DataOptions& options) {
  return !options.by.empty() || !options.of.empty() || holds_custom_trials(options.data.front());
}

TrialTables trial_tables_from(const DataOptions& options) {
  TrialTables tables = read_trial_tables(options.data);
  if (options.protocols.empty()) return tables;
  if (tables.protocol || options.protocols.size() > 1)
    throw InputError({"--protocol"}, "only a CSV file takes a protocol, and only one",
                     "Leave it out");
  Source source = find_protocol(options.protocols.front());
  source.has_run = true;
  tables.protocol = parse_protocol(source, choose_rig(options, false));
  return tables;
}

ConditionReading condition_reading_from(const DataOptions& options) {
  refuse_options("custom", {{"--contrast", options.contrast.has_value()}});
  return {options.by, options.of, options.columns, options.where, options.block};
}

void refuse_model_options(const FitOptions& options) {
  refuse_options("custom", {{"--model", !options.models.empty()},
                            {"--responses", options.responses.has_value()},
                            {"--priors", options.priors.has_value()},
                            {"--exponent", options.exponent.has_value()},
                            {"--rule", options.rule.has_value()},
                            {"--conditions", !options.conditions.empty()},
                            {"--category-sds", !options.category_sds.empty()},
                            {"--confidence-levels", options.confidence_levels.has_value()},
                            {"--at", options.at.has_value()},
                            {"--draws", options.draws.has_value()}});
}

void require_built_in(const Protocol& protocol) {
  if (!protocol.kind->is_custom) return;
  throw InputError({protocol.source.name},
                   "this command is for the models of the Gabor and dot experiments",
                   "Try a custom protocol with 'limen simulate', and then 'limen report'");
}

bool is_of_dots(const DataOptions& options) {
  return !options.protocols.empty() || holds_dot_trials(options.data.front(), options.columns);
}

DotReading dot_reading_from(const DataOptions& options) {
  refuse_options("dot", {{"--contrast", options.contrast.has_value()}});
  return {options.columns, options.where, options.protocols, options.block};
}

Selection selection_from(const DataOptions& options) {
  Selection selection{options.block};
  if (options.contrast)
    selection.contrast = read_fixed_level(Setting::of_option("--contrast", *options.contrast), 1);
  return selection;
}

std::optional<Setting> parameters_from(const ModelOptions& options) {
  if (!options.parameters) return std::nullopt;
  return Setting::parse(inline_or_file("--params", *options.parameters));
}

std::unique_ptr<ModelObserver> model_observer_from(const ModelOptions& options,
                                                   const Protocol& protocol) {
  if (options.model.empty() && !protocol.kind->is_custom)
    throw InputError({"--model"}, "it is required for this paradigm", "Name one that --help lists");
  const std::optional<Setting> parameters = parameters_from(options);
  return protocol.paradigm->model_observer(Setting::of_option("--model", options.model),
                                           parameters ? &*parameters : nullptr);
}

void print_progress(const Study& study, const Protocol& protocol, bool json) {
  const Schedule& schedule = study.schedule();
  const std::string_view level_name = protocol.kind->level_name;
  int finished = 0;
  int trials = 0;
  for (int session = 1; session <= std::ssize(protocol.sessions); ++session) {
    finished += schedule.next_place(session) ? 0 : 1;
    trials += schedule.answered(session);
  }
  const Value level =
      study.level().decision() ? value_or_null(study.level().decision()->level) : Value{};
  if (json) {
    return print_json({{"observer", study.seed().observer},
                       {"file", study.path().string()},
                       {"seed", study.seed().number},
                       {"sessions", protocol.sessions.size()},
                       {"sessions_finished", finished},
                       {"trials", trials},
                       {"eligible", study.level().decision() ? Json(level != Value{}) : Json()},
                       {level_name, json_from(level)}});
  }
  fmt::print("{} has finished {} of {}. {} holds {}.\n", study.seed().observer, finished,
             counted(protocol.sessions.size(), "session"), study.path().string(),
             counted(trials, "trial"));
  if (const std::optional<int> next = schedule.next_session();
      next && schedule.answered(*next) > 0) {
    fmt::print("The same command resumes session {} at trial {} of {}.\n", *next,
               schedule.answered(*next) + 1, schedule.planned(*next));
  }
  if (study.level().ineligible()) {
    fmt::print("{} is not eligible for the later sessions. To go on all the same, give --{}.\n",
               study.seed().observer, level_name);
  }
}

}  // namespace limen
