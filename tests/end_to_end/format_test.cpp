#include <gmock/gmock.h>

#include "paradigms/input/attachments.h"
#include "tests/support/commands.h"
#include "tests/support/lab.h"

namespace limen::test {
namespace {

/// Each is a paradigm's file in tests/formats/1, with the first of its sessions done.
class FormatOne : public AtTheTerminal, public testing::WithParamInterface<std::string> {};

TEST_P(FormatOne, OpensWholeReplaysAndResumes) {
  const std::filesystem::path kept = source_file("tests/formats/1");
  const std::string file =
      home.folder.write(".local/share/limen/" + GetParam() + "/M.simulated.sqlite",
                        contents(kept / (GetParam() + ".sqlite")));
  EXPECT_EQ(cell(file, "PRAGMA user_version"), "1");
  const std::string rows = contents(kept / (GetParam() + ".csv"));
  EXPECT_EQ(succeed({"export", file, "--out", "-"}), rows);
  succeed({"report", file, "--no-fits", "--out", home.folder / "report.html"});
  succeed({"replay", file, "--trial", "2", "--out", home.folder / "frames"});

  const limen::Run run = ObserverFile(file).last_run().value();
  for (const auto& [name, attached] :
       run.protocol.attachments ? run.protocol.attachments->files() : Attachments::Files{})
    home.folder.write(name, attached.bytes);
  const std::string model = run.station.model.value();
  succeed({"simulate", home.folder.write("study.yaml", run.protocol.text), "--observer", "M",
           "--model", model.substr(0, model.find(' '))});
  EXPECT_THAT(succeed({"export", file, "--out", "-"}), testing::StartsWith(rows + "M,2,"));
}

INSTANTIATE_TEST_SUITE_P(Stored, FormatOne, testing::Values("gabor", "dots", "custom"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace limen::test
