#include "app/console/session_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/statistics/across.h"
#include "app/data/csv.h"
#include "app/data/selection.h"
#include "app/store/observer_file.h"
#include "paradigms/gabor/paradigm.h"
#include "paradigms/input/attachments.h"

namespace limen {
namespace {

using Kind = Chart::Series::Kind;

Value cell_of(const Values& row, std::string_view column) {
  const auto found = row.find(column);
  return found != row.end() ? found->second : Value{};
}

/// From the protocol's folder, because reading the observer's file can hold up the run. That is
/// only for when they have changed since the run read them.
std::shared_ptr<Attachments> attachments_of(const Json& start) {
  constexpr int most_megabytes = 500;
  if (!start.contains("attachments")) return nullptr;
  const std::filesystem::path folder = start.at("folder").get<std::string>();
  Attachments::Files files;
  for (const auto& [name, hash] : start["attachments"].items()) {
    std::error_code unreadable;
    std::string bytes =
        is_regular_file(folder / name, unreadable) ? read_bytes(folder / name, most_megabytes) : "";
    if (digest_of(bytes) != hash.get<std::string>())
      return ObserverFile(start.at("file").get<std::string>())
          .last_run()
          .value()
          .protocol.attachments;
    files[name] = {std::move(bytes), hash};
  }
  return std::make_shared<Attachments>(std::move(files));
}

/// Its column, if there is one, and its label.
std::pair<std::string, std::string> first_factor(const Protocol& protocol) {
  if (const std::optional<AnalysisPlan> plan = protocol.paradigm->analysis()) {
    const std::string name = plan->by.empty() ? "" : plan->by.front();
    const std::string unit = protocol.paradigm->units()[name];
    return {name, unit.empty() ? name : name + " (" + unit + ')'};
  }
  if (protocol.kind->name == gabor_paradigm().name) return {"cue", "cue"};
  return {"set_size", "set size, N (dots)"};
}

}  // namespace

SessionModel::SessionModel(const Json& start)
    : observer(start.at("observer")),
      kind(start.at("kind")),
      session(start.at("session")),
      own_keyboard(start.at("own_keyboard")),
      tracked(start.at("tracked")),
      rig(rig_from(start.at("rig"), {"the run's rig"})),
      protocol(parse_protocol(
          {"the run's protocol", start.at("protocol"), attachments_of(start), true}, rig)),
      schedule_(protocol, {start.at("seed"), observer}, start.at("voided").get<std::vector<int>>()),
      columns_(start.at("columns").get<std::vector<std::string>>()) {
  for (const Json& attempt : start.at("attempts")) remember(attempt_news_from(attempt));
}

void SessionModel::remember(const AttemptNews& news) {
  schedule_.record(news.attempt);
  if (news.attempt.status != Status::answered) return;
  Values& row = rows_.emplace_back(news.row);
  row["observer"] = observer;
  row["kind"] = kind;
  row["trial"] = std::ssize(rows_);
  if (const auto& step = news.attempt.staircase; step && !step->is_catch)
    traces_[step->name].push_back(step->value);
}

void SessionModel::add(const AttemptNews& news) {
  remember(news);
  ++statuses[news.attempt.status];
  dropped_frames += news.dropped_frames;
  if (news.attempt.status == Status::answered) answered.push_back(news);
  const std::optional<Place> next = schedule_.next_place(session);
  at_a_break_ = !next || next->block != news.attempt.place.block ||
                schedule_.rest_between(news.attempt.place, *next);
}

Seconds SessionModel::time_left() const {
  const Session& planned = protocol.session(session);
  const std::optional<Place> next = schedule_.next_place(session);
  std::vector<int> done;
  for (int block = 1; block <= std::ssize(planned.blocks); ++block)
    done.push_back(next && block >= next->block ? schedule_.answered(session, block)
                                                : planned.blocks[block - 1].trials);
  return protocol.time_left(planned, rig.refresh, done);
}

std::string SessionModel::position() const {
  const std::optional<Place> next = schedule_.next_place(session);
  if (!next) return "All blocks are done";
  const Session& planned = protocol.session(session);
  const Block& block = protocol.block(*next);
  return fmt::format("Block {} of {} ({}{})", planned.without_repeats(next->block),
                     planned.without_repeats(), block.name,
                     block.repeat > 0 ? fmt::format(", repeat {}", block.repeat) : "");
}

Plate SessionModel::accuracy() const {
  std::map<std::string, std::map<Value, Count, decltype(&cue_before)>> blocks;
  const auto [column, label] = first_factor(protocol);
  std::set<std::optional<double>> chances;
  for (const Values& row : rows_) {
    if (number_of(row.at("session")) != session || row.at("correct") == Value{}) continue;
    Count& count = blocks.try_emplace(text_of(row.at("block_name")), cue_before)
                       .first->second[cell_of(row, column)];
    chances.insert(chance_in(row));
    ++count.trials;
    count.yes += int_of(row.at("correct"));
  }
  Plate plate{"accuracy", "Accuracy in this session",
              "Bars are 95% intervals. Beside each point is its number of trials."};
  for (const auto& [block, conditions] : blocks) {
    Chart chart{block, "", Chart::Axis{label}, Chart::Axis{"proportion correct", 0, 1}};
    for (const auto& [condition, count] : conditions) {
      const auto index = static_cast<int>(chart.x.names.size());
      chart.x.names.push_back(condition != Value{} ? text_of(condition)
                              : column.empty()     ? "all"
                                                   : "none");
      chart.series.push_back(
          {"",
           Kind::points,
           index,
           {{1.0 * index, share_across({&count, 1}), 1.2, std::to_string(count.trials)}}});
    }
    if (chances.size() == 1 && *chances.begin()) chart.add_reference(**chances.begin());
    plate.charts.push_back(chart);
  }
  return plate;
}

Plate SessionModel::staircases() {
  Plate plate{"staircases", "Staircases", "Bands are one posterior SD to each side."};
  std::map<std::string, std::array<Chart, 2>> charts;
  std::vector<std::pair<std::string, std::vector<double>>> traces(traces_.begin(), traces_.end());
  // So that each cue has the colour that it has elsewhere.
  std::ranges::stable_sort(traces, cue_before, [](const auto& trace) {
    return Value{trace.first.substr(trace.first.find('/') + 1)};
  });
  for (const auto& [name, values] : traces) {
    const std::string stem = StaircaseStep{name}.definition();
    const Staircase& definition = protocol.staircases.at(stem);
    const Chart::Axis level{.label = protocol.label_of(stem),
                            .logarithmic = definition.value_of(1) != 1};
    auto& [trace, posterior] =
        charts
            .try_emplace(stem,
                         std::array{Chart{stem + ": trace", "",
                                          Chart::Axis{.label = "trial", .counts = true}, level},
                                    Chart{stem + ": posterior", "", level,
                                          Chart::Axis{"proportion correct"}}})
            .first->second;
    Chart::Series series{name.substr(name.find('/') + 1), Kind::thin,
                         static_cast<int>(trace.series.size())};
    Chart::Series curve{series.name, Kind::curve, series.colour};
    for (const double value : values)
      series.points.push_back({static_cast<double>(series.points.size() + 1), exactly(value)});
    trace.series.push_back(series);
    const auto* quest = dynamic_cast<const QuestPlus*>(&schedule_.staircase(name).procedure());
    if (quest == nullptr) continue;
    for (const auto& [at, mean, sd] : quest->curve()) {
      curve.points.push_back(
          {definition.value_of(at), {mean, std::max(0.0, mean - sd), std::min(1.0, mean + sd)}});
    }
    posterior.series.push_back(curve);
  }
  for (const auto& [stem, pair] : charts)
    std::ranges::copy_if(pair, std::back_inserter(plate.charts),
                         [](const Chart& chart) { return !chart.series.empty(); });
  return plate;
}

std::string SessionModel::csv() const {
  std::string text;
  append_csv_line(text, {columns_.begin(), columns_.end()});
  for (const Values& values : rows_) {
    Row row(columns_.size());
    std::ranges::transform(columns_, row.begin(),
                           [&](const std::string& column) { return cell_of(values, column); });
    append_csv_line(text, row);
  }
  return text;
}

std::vector<std::string> SessionModel::report_arguments() const {
  const std::string& block = protocol.main_block().name;
  if (std::ranges::none_of(
          rows_, [&](const Values& row) { return text_of(row.at("block_name")) == block; }))
    return {};
  std::vector<std::string> arguments{"--block", block};
  if (protocol.kind->name != gabor_paradigm().name) return arguments;
  const gabor::Design& design = gabor::design_of(protocol);
  arguments.insert(arguments.end(), {"--category-sds",
                                     fmt::format("{},{}", design.categories[0].sd.value,
                                                 design.categories[1].sd.value),
                                     "--conditions", "valid,neutral,invalid"});
  if (design.keys.contains("confidence"))
    arguments.insert(arguments.end(), {"--confidence-levels",
                                       std::to_string(design.keys.at("confidence").size() / 2)});
  return arguments;
}

}  // namespace limen
