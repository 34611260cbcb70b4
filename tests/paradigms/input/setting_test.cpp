#include "paradigms/input/setting.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace limen::test {
namespace {

using testing::HasSubstr;

std::string refusal_of(const std::string& text) {
  return refusal([&] { Setting::parse({"a.yaml", text}); });
}

TEST(Setting, RefusesWhatYamlWouldLetPass) {
  EXPECT_THAT(refusal_of("a: 1\nb: 2\nA: 3\n"),
              HasSubstr("a.yaml:3: a: this key is repeated from line 1"));
  EXPECT_THAT(refusal_of("a:\n\tb: 2\n"), HasSubstr("a.yaml:2: the line is indented with a tab"));
  EXPECT_THAT(refusal_of("a: 1\n---\nb: 2\n"), HasSubstr("a.yaml:3: a second document"));
  EXPECT_THAT(refusal_of("a: 1\nb:\u00A02\n"), HasSubstr("a.yaml:2: a no-break space"));
  EXPECT_THAT(refusal_of("# a\rb: 2\r"), HasSubstr("carriage return"));
  EXPECT_THAT(refusal_of("# nothing\n"), HasSubstr("there are no settings"));
  EXPECT_THAT(refusal_of("a: [1, 2\nb: 3\n"), HasSubstr("not valid YAML"));
}

TEST(Setting, RefusesInputPastItsLimits) {
  EXPECT_THAT(refusal_of("a: " + std::string(100'000, '[')), HasSubstr("nested more than 32 deep"));
  EXPECT_THAT(refusal_of("a: &a [*a]"), HasSubstr("nested more than 32 deep"));
  std::string multiplying = "a0: &a0 [x, x]\n";
  for (int level = 1; level < 30; ++level) {
    multiplying += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  EXPECT_THAT(refusal_of(multiplying), HasSubstr("expand to over 20 MB"));
  Folder folder;
  EXPECT_THAT(
      refusal([&] { read_yaml_source(folder.write("a.yaml", std::string(1'100'000, '#'))); }),
      HasSubstr("over 1 MB"));
}

}  // namespace
}  // namespace limen::test
