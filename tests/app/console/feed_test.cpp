#include "app/feed/feed.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/console/conduct.h"
#include "app/console/session_model.h"
#include "app/data/csv.h"
#include "app/data/responses.h"
#include "app/devices/link.h"
#include "app/report/content.h"
#include "tests/support/lab.h"

namespace limen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Hears a run through real pipes, and gives each question the next of its answers.
struct Listener {
  std::vector<std::string> answers;
  std::optional<SessionModel> model;
  std::optional<Plate> figure;

  void hear(const Lab& lab) {
    std::array<int, 2> up{};
    std::array<int, 2> down{};
    ASSERT_EQ(pipe(up.data()) + pipe(down.data()), 0);
    const std::array<Descriptor, 3> ends{Descriptor(up[0]), Descriptor(up[1]), Descriptor(down[0])};
    const std::jthread console([&] { listen(Link::reading(down[0]), up[1]); });
    const Descriptor last_end(down[1]);
    Feed feed(up[0], down[1]);
    const Protocol protocol = protocol_from(lab.protocol, lab.rig);
    Study(protocol, lab.rig, lab.enrolment, feed)
        .run_next_session([&] { return feed.watch(std::make_unique<FakeStation>(lab.observer)); },
                          &feed);
  }

  void listen(Link run, int reply_to) {
    while (const std::optional<std::string> line = run.read_line(Seconds{600})) {
      const Json message = Json::parse(*line);
      if (message["type"] == "start") model.emplace(message);
      if (message["type"] == "attempt") model->add(attempt_news_from(message));
      if (message["type"] == "figure") figure = plate_from(message["plate"]);
      if (message["type"] != "ask") continue;
      const std::string reply = json_line({{"type", "answer"}, {"text", answers.at(0)}});
      answers.erase(answers.begin());
      EXPECT_EQ(write(reply_to, reply.data(), reply.size()), reply.size());
    }
  }
};

TEST(Feed, LetsTheConsoleRebuildTheSessionAndTakeTheScreeningDecision) {
  Lab lab;
  lab.run();
  Listener listener{{"yes", "yes", "0.25"}};
  lab.observer = but_in_trial(4, [](FakeStation& station, const Trial& trial) {
    for (const Answer& answer : trial.answers) station.press(answer.key, 400);
  });
  listener.hear(lab);
  EXPECT_EQ(lab.query("SELECT decided_by || ' ' || level FROM decisions"), "experimenter 0.25");
  EXPECT_EQ(listener.figure.value().charts.at(0).series.at(0).name, "valid");

  SessionModel& model = listener.model.value();
  EXPECT_EQ(model.done(), 12);
  EXPECT_EQ(model.statuses.at(Status::ambiguous), 1);
  EXPECT_EQ(model.time_left().count(), 0);
  const Plate staircases = model.staircases();
  const Chart::Series& trace = staircases.charts.at(0).series.at(0);
  EXPECT_EQ(trace.points.size(), 16);
  EXPECT_EQ(
      trace.points.back().y.median,
      std::stod(lab.query("SELECT contrast FROM trials WHERE cue = 'valid' ORDER BY trial DESC")));
  // The observer is wrong on invalid cues alone.
  const Plate accuracy = model.accuracy();
  EXPECT_THAT(accuracy.charts.at(0).x.names, ElementsAre("valid", "neutral", "invalid"));
  EXPECT_EQ(accuracy.charts[0].series.back().points.at(0).y.median, 0);

  const Reading reading{Reading::Purpose::fit};
  const Responses heard = read_responses({lab.folder.write("heard.csv", model.csv())}, reading);
  const Responses stored = read_responses({lab.file()}, reading);
  EXPECT_TRUE(std::ranges::equal(heard.rows, stored.rows, {}, &TrialRow::orientation,
                                 &TrialRow::orientation));
  EXPECT_TRUE(
      std::ranges::equal(heard.rows, stored.rows, {}, &TrialRow::choice, &TrialRow::choice));
}

TEST(Feed, SaysWhichAnswersCameBeforeTheStimulusCouldBeSeen) {
  Lab lab;
  // The wait for a key begins 90 ms after the stimulus does.
  lab.observer = [](FakeStation& station, const Trial& trial) {
    if (!is_page(trial) && trial.place.slot <= 5)
      station.press(trial.answers[0].key, trial.place.slot == 5 ? 59 : -100);
    if (is_page(trial) || trial.place.slot != 5) attentive(station, trial);
  };
  Listener listener{{"yes", "yes"}};
  listener.hear(lab);
  EXPECT_THAT(conduct_warnings(listener.model.value().answered),
              ElementsAre(HasSubstr("Too early: 5 of the last 12")));
}

TEST(Conduct, WarnsOfChanceOrOneKeyButSeldomOfAnOrdinaryObserver) {
  const auto warned = [](double accuracy, int trials, std::uint64_t seed) {
    Random random({seed}, {}, Random::Use::model_observer);
    std::vector<AttemptNews> answers(trials);
    for (AttemptNews& news : answers)
      news = {.attempt = {.correct = random.uniform() < accuracy},
              .key = random.below(2) == 0 ? "z" : "m"};
    return conduct_warnings(answers).empty() ? 0 : 1;
  };
  int ordinary = 0;
  int guessing = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    ordinary += warned(0.66, 200, seed);
    guessing += warned(0.5, 200, seed);
  }
  EXPECT_LE(ordinary, 4);
  // P(40 or fewer of 80) is 0.544.
  EXPECT_NEAR(guessing, 218, 30);
  std::vector<AttemptNews> stuck(14, {.key = "z"});
  EXPECT_THAT(conduct_warnings(stuck), IsEmpty());
  stuck.push_back(stuck.back());
  EXPECT_THAT(conduct_warnings(stuck), ElementsAre(HasSubstr("all 'z'")));
}

}  // namespace
}  // namespace limen::test
