#include "ask.hpp"

namespace {

std::string times_over(const std::string& piece, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += piece;
  return text;
}

const std::string dimension_spec = "command = 'basis dimension'\ncolumns = ['dimension']\n";

}  // namespace

TEST_CASE("A typed table keeps its values") {
  const auto sweep = gegen::table({.text = dimension_spec + "options.d = 3\nsweep.l = '1..3'"});
  REQUIRE(sweep.parts.at(0).rows.size() == 3);
  CHECK(sweep.parts[0].rows[2].back().get_if<gegen::Value>()->exact() == "7");
  CHECK_THROWS_AS(gegen::table({}), gegen::InputError);
}

TEST_CASE("A spec that nests too deep is refused before it is parsed") {
  const std::string key =
      times_over(GENERATE("a.", "a . ", "\"#\".", "'\\'.", "\"\\\"=\"."), 20'000) + "a";
  for (const std::string& line :
       {key + " = 1", "[" + key + "]", "[[" + key + "]]", "x = [{y = '''a'''', " + key + " = 1}]"})
    CHECK(mentions(refusal([&] { return gegen::table({.text = "# it's\n" + line}); }),
                   "line 2: a dotted key is past the limit"));
  CHECK(mentions(refusal([] { return gegen::table({.text = "x = " + times_over("[{a = ", 200)}); }),
                 "nested past the limit"));
}

TEST_CASE("Dots and brackets in text, comments and numbers are no nesting") {
  const std::string marks = times_over(".[", 300);
  const auto sweep = gegen::table(
      {.text = dimension_spec + "title = \"\\\"" + marks + "\" # " + marks + "\nabout = '''\n'" +
               marks + "\n'''\ncases = [{d = 3, l = " + times_over("[", 200) + "2" +
               times_over("]", 200) + ", text.x = [" + times_over("0.5, ", 40) + "]}]"});
  CHECK(sweep.status == gegen::Status::done);
  CHECK(sweep.title == "\"" + marks);
}
