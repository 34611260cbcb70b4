#include "paradigms/schedule.h"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/property.h"
#include "tests/support/protocols.h"

namespace limen::test {
namespace {

Trial next_trial(Schedule& schedule) {
  return schedule.plan(schedule.next_place(schedule.next_session().value()).value(), {100}, 0.2);
}

TEST(Schedule, ResumesFromAnyHistoryAsIfNothingHadHappened) {
  const Protocol protocol = protocol_from(short_study());
  for_all([&] {
    const Seed seed{*rc::gen::arbitrary<std::uint64_t>(), "S01"};
    Schedule unbroken(protocol, seed, {});
    Schedule resumed(protocol, seed, {});
    for (int left = whole_between(0, 35); left > 0; --left) {
      const Trial trial = next_trial(unbroken);
      const auto status = *rc::gen::element(Status::answered, Status::answered, Status::ambiguous,
                                            Status::interrupted);
      const Attempt attempt{trial.place, status, whole_between(0, 1) == 1, trial.staircase};
      unbroken.record(attempt);
      resumed.record(attempt);
    }
    RC_ASSERT(next_trial(resumed) == next_trial(unbroken));
  });
}

TEST(Schedule, KeepsOneStaircaseForEachCueAcrossSessions) {
  const Protocol protocol = protocol_from(short_study());
  Schedule schedule(protocol, {1, "S01"}, {});
  std::map<std::string, QuestPlus> alone;
  for (int count = 0; count < 24; ++count) {
    const Trial trial = next_trial(schedule);
    const std::string cue = text_of(trial.values.at("cue"));
    QuestPlus& own =
        alone.try_emplace(cue, std::get<QuestPlan>(protocol.staircases.at("contrast").plan.method))
            .first->second;
    EXPECT_EQ(trial.values.at("contrast"), Value{std::exp(own.next_level())});
    own.update(own.next_level(), cue == "valid");
    schedule.record({trial.place, Status::answered, cue == "valid", trial.staircase});
  }
  EXPECT_EQ(alone.size(), 3);
  EXPECT_EQ(schedule.next_session(), 3);
}

TEST(Schedule, DrawsAfreshForAnotherSeedObserverTakeOrAttempt) {
  const Protocol protocol = protocol_from(short_study());
  const auto orientation = [&](const Seed& seed, const Place& place) {
    return Schedule(protocol, seed, {}).plan(place, {100}, {}).values.at("orientation");
  };
  const Value first = orientation({1, "7"}, {});
  EXPECT_EQ(orientation({1, "7"}, {}), first);
  EXPECT_NE(orientation({2, "7"}, {}), first);
  EXPECT_NE(orientation({1, "007"}, {}), first);
  EXPECT_NE(orientation({1, "7"}, {.take = 2}), first);
  EXPECT_NE(orientation({1, "7"}, {.attempt = 2}), first);
}

// Resuming shuffles the block again, so an upgrade of limen or Boost must not alter the order.
TEST(Schedule, KeepsTheOrderThatStoredFilesHave) {
  const Protocol protocol = protocol_from(short_study());
  Schedule schedule(protocol, {1, "S01"}, {});
  std::string order;
  for (int slot = 1; slot <= 12; ++slot) {
    const Values values = schedule.plan({.slot = slot}, {100}, {}).values;
    order += text_of(values.at("cue")).front() + text_of(values.at("target"));
  }
  EXPECT_EQ(order, "n4v1v1v3v2v2i2v4v4v3i3n1");
}

TEST(Schedule, PutsAnAmbiguousTrialAtTheEndOfItsStretch) {
  const Protocol protocol =
      protocol_from(short_study() + "rest: {every: 3 trials, at_least: 1 s}\n");
  Schedule schedule(protocol, {}, {});
  std::vector<int> slots;
  for (int count = 0; count < 5; ++count) {
    const Place place = schedule.next_place(1).value();
    slots.push_back(place.slot);
    schedule.record({place, count == 0 ? Status::ambiguous : Status::answered});
  }
  EXPECT_THAT(slots, testing::ElementsAre(1, 2, 3, 1, 4));
}

}  // namespace
}  // namespace limen::test
