#include <fmt/core.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "tests/support/commands.h"
#include "tests/support/custom.h"
#include "tests/support/readers.h"

namespace limen::test {
namespace {

using boost::algorithm::replace_all_copy;
using testing::HasSubstr;
namespace fs = std::filesystem;

// Beside each reader's good input are those on which the fuzzer once made it fail.
TEST(Readers, TakeGoodInputAndGetThroughAllThatTheFuzzerFound) {
  for (const std::string& reader : reader_names()) {
    for (const fs::directory_entry& file :
         fs::directory_iterator(source_file("tests/fuzz/" + reader))) {
      const bool good = file.path().stem() == "good";
      EXPECT_THAT(
          read_as(reader, contents(file)),
          testing::Conditional(good, "accepted", testing::ContainsRegex("accepted|: .*\\. ")))
          << file;
    }
  }
}

std::string repeated(std::string_view part, std::size_t times) {
  std::string text;
  text.reserve(part.size() * times);
  while (times-- > 0) text += part;
  return text;
}

/// Runs limen with 600 MB of address space.
class UnderAMemoryCap : public AtTheTerminal {
 protected:
  void SetUp() override {
    if (!std::string_view(LIMEN_SANITIZER).empty())
      GTEST_SKIP() << "a sanitizer needs terabytes of address space";
  }

  std::string refused(Words arguments) {
    arguments.insert(arguments.begin(), {"prlimit", "--as=600000000", LIMEN_PROGRAM});
    const Finished finished = Process(arguments, home.environment).wait();
    EXPECT_EQ(finished.status, 2) << finished.err;
    return finished.err;
  }
};

TEST_F(UnderAMemoryCap, YamlPastItsLimitsIsRefusedByEachReader) {
  std::string aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level)
    aliases += fmt::format("a{0}: &a{0} [{1}*a{2}]\n", level,
                           repeated(fmt::format("*a{}, ", level - 1), 8), level - 1);
  const std::vector<std::pair<std::string, const char*>> cases{
      {aliases, "expand to over 20 MB"},
      {"a: &a [*a]\n", "nested more than 32 deep"},
      {"a: " + repeated("[", 900'000), "nested more than 32 deep"},
      {"a: [" + repeated("1,", 490'000) + "]\n", "expand to over 20 MB"},
      {repeated("# \n", 400'000), "over 1 MB"}};
  for (const auto& [text, cause] : cases) {
    const std::string file = home.folder.write("input.yaml", text);
    for (const Words& command :
         {Words{"check", file}, {"check", "demo", "--rig", file}, {"staircase", file}})
      EXPECT_THAT(refused(command), HasSubstr(cause));
  }
}

TEST_F(UnderAMemoryCap, TablesPastTheirLimitsAreRefusedByEachReader) {
  const std::string header = "observer,category,choice,level,luminance,correct,contrast\n";
  const std::string protocol = home.folder.write(
      "study.yaml", custom_with({{"variables:\n  contrast: 0.2", "conditions: input.csv"}}));
  const std::string rig = home.folder.write("rig.yaml", reference_rig().source.text);
  const std::string file = home.folder / "input.csv";
  const auto expect_all_refuse = [&](const char* cause) {
    for (const Words& command : {Words{"summary", file},
                                 {"psychometric", file},
                                 {"check", protocol},
                                 {"rig", "calibrate", "--rig", rig, "--readings", file}})
      EXPECT_THAT(refused(command), HasSubstr(cause));
  };
  home.folder.write("input.csv", header + repeated(",", 40'000'000));
  expect_all_refuse("over 1 MB long");
  home.folder.write("input.csv", header + repeated("\"\n\",", 10'000'000));
  expect_all_refuse("over 1 MB long");
  fs::resize_file(file, 2'000'000'000);
  expect_all_refuse("the file is over");
  home.folder.write("input.csv", "level,correct\n" + repeated("1,1\n", 5'000'001));
  EXPECT_THAT(refused({"psychometric", file}), HasSubstr("over 5 million rows"));
}

/// The same text, as editors and spreadsheets save it.
std::vector<std::string> saved_forms(const std::string& text, bool is_table) {
  std::vector<std::string> forms{"\xEF\xBB\xBF" + replace_all_copy(text, "\n", "\r\n"),
                                 text.substr(0, text.size() - 1),
                                 "\n" + replace_all_copy(text, "\n", "  \n\n")};
  if (!is_table) return forms;
  const std::string regional = replace_all_copy(replace_all_copy(text, ",", ";"), ".", ",");
  std::string shouted = text;
  std::transform(text.begin(), std::ranges::find(text, '\n'), shouted.begin(), ::toupper);
  forms.insert(forms.end(),
               {regional, "sep=;\n" + regional + ";;\n;;\n", replace_all_copy(text, ",", "\t"),
                "Pilot data, March\n\n" + shouted, replace_all_copy(text, ",", ", "),
                replace_all_copy(text, "\n", ",\r")});
  return forms;
}

using AsPeopleSaveThem = AtTheTerminal;

TEST_F(AsPeopleSaveThem, EachReadersFilesGiveWhatACleanOneDoes) {
  const std::string rig = home.folder / "rig.yaml";
  const std::string yaml = home.folder / "input.yaml";
  const std::string csv = home.folder / "input.csv";
  const std::vector<std::pair<const char*, Words>> readers{
      {"protocol/good.yaml", {"check", yaml}},
      {"rig/good.yaml", {"check", "demo", "--rig", yaml}},
      {"staircase/good.yaml", {"staircase", yaml, "--seed", "1"}},
      {"readings/good.csv", {"rig", "calibrate", "--rig", rig, "--readings", csv}},
      {"trials/good.csv", {"summary", csv}},
      {"trials/good.csv", {"summary", csv, "--by", "cue", "--of", "orientation"}}};
  for (const auto& reader : readers) {
    const std::string clean = contents(source_file("tests/fuzz") / reader.first);
    const bool is_table = std::string_view(reader.first).ends_with(".csv");
    const auto result = [&](const std::string& text) {
      home.folder.write("rig.yaml", reference_rig().source.text);
      home.folder.write(is_table ? "input.csv" : "input.yaml", text);
      return succeed(reader.second) + contents(rig);
    };
    const std::string wanted = result(clean);
    for (const std::string& form : saved_forms(clean, is_table))
      EXPECT_EQ(result(form), wanted) << form;
  }
}

}  // namespace
}  // namespace limen::test
