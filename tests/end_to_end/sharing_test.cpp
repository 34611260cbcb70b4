#include <gmock/gmock.h>

#include "tests/support/commands.h"
#include "tests/support/lab.h"
#include "tests/support/network_devices.h"

namespace limen::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// The names and contents of all that a folder holds.
std::string everything_in(const fs::path& folder) {
  std::string text;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    text += relative(entry.path(), folder).string() + '\n' +
            (entry.is_regular_file() ? contents(entry.path()) : "");
  return text;
}

class Sharing : public AtTheTerminal {
 protected:
  /// Two observers, of whom the first has a note.
  std::string study() {
    const std::string file = simulate("gabor-attention", "Ada", {"--sessions", "3"});
    simulate("gabor-attention", "Bo", {"--sessions", "3"});
    Database(file, Database::Access::write)
        .query("INSERT INTO events (run, kind, detail) VALUES (1, 'note', ?)",
               {std::string("=SUM(A1)\t<b>migraine")});
    return home.data("gabor-attention");
  }

  std::string out = home.folder / "out";
  std::string date = iso_text(today()).substr(0, 5);
};

TEST_F(Sharing, TheConfidenceDatabaseExportFitsToTheSameLikelihoodAndNamesNobody) {
  const std::string data = study();
  const std::string csv = out + "/data_Lab_2027.csv";
  EXPECT_EQ(json_of({"export", data, "--format", "confidence-db", "--out", csv})["numbers"],
            json({{"Ada", 1}, {"Bo", 2}}));
  const char* at =
      "{sigma: [3, 6, 12], psi: 4, k: [1, 2, 4, 6, 8, 11, 15], lapse_1: 0.01, lapse_repeat: 0.05}";
  const auto fits = [&](const std::string& source) {
    return json_of({"fit", source, "--model", "fixed", "--at", at})["fits"];
  };
  const json shared = fits(csv);
  const json own = fits(data);
  for (const int observer : {0, 1})
    EXPECT_EQ(shared[observer]["log_lik"], own[observer]["log_lik"]);
  EXPECT_THAT(everything_in(out),
              AllOf(HasSubstr("readme_Lab_2027.txt"), HasSubstr("1 valid"), Not(HasSubstr("Ada")),
                    Not(HasSubstr("migraine")), Not(HasSubstr(date))));
  EXPECT_EQ(json_of({"summary", csv})["kind"], "simulated");
  succeed({"simulate", "dots-demo", "--observer", "D", "--model", "slots"});
  EXPECT_THAT(refuse({"export", home.data("dots-demo"), "--format", "confidence-db", "--out", "-"}),
              HasSubstr("no dots trials with confidence"));
}

TEST_F(Sharing, BidsLeavesOutIdsNotesAndDatesUnlessAskedAndThenKeepsThemText) {
  const std::string data = study();
  succeed({"export", data, "--format", "bids", "--out", out});
  EXPECT_THAT(everything_in(out),
              AllOf(Not(HasSubstr("Ada")), Not(HasSubstr("migraine")), Not(HasSubstr(date))));
  const std::string tsv =
      contents(out + "/sub-02/ses-03/beh/sub-02_ses-03_task-gaborattention_beh.tsv");
  EXPECT_THAT(tsv, StartsWith("block\tblock_name\ttrial\tcorrect\tresponse_time\t"));
  EXPECT_EQ(std::to_string(std::ranges::count(tsv, '\n') - 1),
            cell(data + "/Bo.simulated.sqlite", "SELECT count(*) FROM trials WHERE session = 3"));
  EXPECT_THAT(contents(out + "/task-gaborattention_beh.json"),
              Not(HasSubstr("A variable of the protocol")));

  succeed({"export", data + "/Ada.simulated.sqlite", "--format", "bids", "--out", out, "--with-ids",
           "--with-notes", "--force"});
  EXPECT_THAT(everything_in(out),
              AllOf(HasSubstr("sub-01\tsimulated\tAda"), HasSubstr("\t'=SUM(A1) <b>migraine"),
                    Not(HasSubstr("sub-02"))));
  EXPECT_THAT(refuse({"export", data, "--format", "bids", "--out", data, "--force"}),
              HasSubstr("holds other files"));
  const std::string eeg = home.folder.write("out/sub-01/ses-01/eeg/recording.edf", "");
  EXPECT_THAT(refuse({"export", data, "--format", "bids", "--out", out, "--force"}),
              HasSubstr(eeg));
  succeed({"amend", data + "/Bo.simulated.sqlite", "--session", "1", "--reason", "drunk"});
  EXPECT_THAT(succeed({"report", data, "--no-fits", "--json", "--observer", "Ada"}),
              Not(HasSubstr("Bo")));
  succeed({"report", data, "--no-fits", "--out", out + ".html"});
  EXPECT_THAT(contents(out + ".html"), HasSubstr("=SUM(A1) &#60;b&#62;migraine"));
}

using LongSharing = Sharing;

TEST_F(LongSharing, BidsPassesTheOfficialValidator) {
  const fs::path validator = source_file("build/bids/node_modules/.bin/bids-validator");
  SKIP_WITHOUT(validator);
  ISOLATE_NETWORK_OR_SKIP();
  succeed({"simulate", "dots-mixed-contrast", "--observer", "D", "--model", "slots"});
  const std::string gabors = study();
  for (const Words& arguments : {Words{gabors},
                                 {gabors, "--with-ids", "--with-notes"},
                                 {home.data("dots-mixed-contrast")}}) {
    Words command{"export", "--format", "bids", "--out", out, "--force"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    succeed(command);
    const json issues =
        json::parse(Process({validator, out, "--json"}, home.environment).wait().out)["issues"];
    EXPECT_EQ(issues["errors"], json::array());
    // Only the lab can name its authors.
    for (const json& warning : issues["warnings"]) EXPECT_EQ(warning["key"], "NO_AUTHORS");
  }
}

class WithBackups : public AtTheTerminal {
 protected:
  WithBackups() {
    lab.rig.backup = drive.path();
    lab.enrolment.data = home.data("");
    lab.enrolment.level = 0.3;
  }

  Folder drive;
  Lab lab;
  fs::path copy = drive.path() / "short/S01.sqlite";
};

TEST_F(WithBackups, EachSessionIsCopiedAndTheCopyCanStandInForALostFile) {
  lab.run();
  lab.run();
  EXPECT_THAT(lab.terminal, HasSubstr("and verified"));
  fs::copy(lab.file(), home.folder / "scratch.sqlite");
  succeed(
      {"amend", home.folder / "scratch.sqlite", "--session", "1", "--reason", "a try", "--yes"});
  EXPECT_EQ(cell(copy, "SELECT count(*) FROM trials"), "24");
  succeed({"amend", lab.file(), "--session", "2", "--reason", "noise", "--yes"});
  EXPECT_EQ(cell(copy, "SELECT count(*) FROM trials"), "12");
  fs::remove(lab.file());
  EXPECT_THAT(refusal([&] { lab.run(); }), HasSubstr("has a backup, but no data here"));
  fs::copy(copy, lab.file());
  EXPECT_EQ(lab.run(), 2);
}

TEST_F(WithBackups, AMissingDriveOrAFullerCopyIsReportedAndCostsNothing) {
  lab.run();
  fs::copy(lab.file(), home.folder / "early.sqlite");
  lab.run();
  lab.run();
  fs::copy(home.folder / "early.sqlite", lab.file(), fs::copy_options::overwrite_existing);
  lab.run();
  lab.observer = [](FakeStation& station, const Trial& trial) {
    if (!trial.answers.empty()) station.press(trial.answers[0].key, 700);
  };
  lab.run();
  EXPECT_THAT(lab.terminal, AllOf(HasSubstr("differs from the data"),
                                  HasSubstr("holds data that this one lacks")));
  EXPECT_EQ(cell(copy, "SELECT max(session) || ' ' || max(rt) FROM trials"), "3 0.4");
  lab.rig.backup = drive / "unmounted";
  EXPECT_EQ(lab.run(), 4);
  EXPECT_THAT(lab.terminal, HasSubstr("THE BACKUP FAILED"));
  EXPECT_FALSE(fs::exists(drive / "unmounted"));
}

TEST_F(WithBackups, ForgetRemovesOnePersonsFilesBackupsAndFitsOnceConfirmed) {
  for (const char* id : {"S010", "S01"}) {
    lab.enrolment.observer = id;
    for (int session = 0; session < 3; ++session) lab.run();
  }
  succeed({"fit", home.data("short"), "--model", "fixed", "--max-gradients", "1"});
  const std::string namesake = simulate("demo", "S01");
  EXPECT_THAT(refuse({"forget", "S01"}), HasSubstr("pass --yes"));
  EXPECT_THAT(refuse({"forget", "s01", "--yes"}), HasSubstr("nothing is stored"));
  EXPECT_THAT(refuse({"forget", "../short/S01", "--yes"}), HasSubstr("the ID"));
  {
    const Writer running(lab.file());
    EXPECT_THAT(expect_status(1, {"forget", "S01", "--yes"}).err, HasSubstr("in use"));
  }
  fs::rename(drive / "short", drive / "away");
  EXPECT_THAT(refuse({"forget", "S01", "--yes"}), HasSubstr("cannot be reached"));
  fs::rename(drive / "away", drive / "short");
  ASSERT_TRUE(fs::exists(namesake) && fs::exists(copy));
  EXPECT_THAT(home.start({"forget", "S01"}, "no\nyes\n").wait().out,
              HasSubstr("Removed 2 files and 1 kept fit"));
  EXPECT_FALSE(fs::exists(lab.file()) || fs::exists(copy));
  EXPECT_TRUE(fs::exists(namesake) && fs::exists(drive / "short/S010.sqlite"));
  EXPECT_THAT(everything_in(home.folder / ".cache"),
              AllOf(HasSubstr("S010."), Not(HasSubstr("S01."))));
}

}  // namespace
}  // namespace limen::test
