#include "paradigms/input/table.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Conditions = std::vector<std::pair<std::string, double>>;

Conditions read(std::string_view bytes) {
  Folder folder;
  const Table table = Table::read(folder.write("a.csv", bytes), {{"label", "contrast"}});
  Conditions conditions;
  table.for_each_row([&](const Table::Row& row) {
    conditions.emplace_back(row.text(table.column("label")), row.number(table.column("contrast")));
  });
  return conditions;
}

std::string refusal_of(std::string_view bytes) {
  return refusal([&] { read(bytes); });
}

TEST(Table, ReadsFilesAsPeopleSaveThem) {
  for (const char* bytes : {
           "label,contrast\ncafé,0.5\n",
           "\xEF\xBB\xBFlabel,contrast\r\ncafé,0.5\r\n",
           "label,contrast\rcafé,0.5",
           "label;contrast\ncafé;0.5\n",
           "label;contrast\ncafé;0,5\n",
           "label\tnote\tcontrast\ncafé\t\t0.5\n",
           "Pilot, May\n\n Contrast , LABEL ,\n 5e-1 , \"café\" ,\n",
           "label,contrast\n\n,\ncafé,0.5\n,\n\n\n",
       }) {
    EXPECT_EQ(read(bytes), (Conditions{{"café", 0.5}})) << bytes;
  }
}

TEST(Table, KeepsTextAsText) {
  EXPECT_EQ(read("label;contrast\n0,1;1\n007;1\n1e3;1\n\"a;\"\"b\"\"\nc\";1\n"),
            (Conditions{{"0,1", 1}, {"007", 1}, {"1e3", 1}, {"a;\"b\"\nc", 1}}));
}

TEST(Table, NamesTheLineAndColumnOfAFault) {
  EXPECT_THAT(refusal_of("label,contrast\n\na,0,5\n"),
              AllOf(HasSubstr("a.csv:3:"), HasSubstr("3 cells")));
  EXPECT_THAT(refusal_of("label,contrast\na,1\nb,\n"),
              HasSubstr("a.csv:3: column contrast: the value is missing"));
  EXPECT_THAT(refusal_of("label,contrast\na,inf\n"),
              HasSubstr("a.csv:2: column contrast: 'inf' is not a number"));
  EXPECT_THAT(refusal_of("label,kontrast\na,1\n"),
              AllOf(HasSubstr("a.csv:1:"), HasSubstr("contrast not found")));
  EXPECT_THAT(refusal_of("label,contrast,Label\na,1,b\n"),
              HasSubstr("two columns are named label"));
  EXPECT_THAT(refusal_of("label,contrast\ncaf\xE9,1\n"), HasSubstr("a.csv:2: this is not UTF-8"));
  EXPECT_THAT(refusal_of("label,contrast\n\"a,1\n"), HasSubstr("a quote is out of place"));
}

TEST(Table, ReadsBackAnyQuotedText) {
  for_all([] {
    const auto label = *rc::gen::nonEmpty(
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("a0 ,;\t\"\n"))));
    const char separator = *rc::gen::element(',', ';', '\t');
    std::string cell = "\"";
    for (const char letter : label) cell.append(letter == '"' ? 2 : 1, letter);
    const std::string file =
        std::string("label") + separator + "contrast\n" + cell + '"' + separator + "2\n";
    RC_ASSERT(read(file) == (Conditions{{label, 2}}));
  });
}

TEST(Numbers, TakeTheTypographersMinusSign) {
  EXPECT_EQ(number_from("−1.5"), -1.5);
  EXPECT_FALSE(number_from("−-1"));
}

}  // namespace
}  // namespace limen::test
