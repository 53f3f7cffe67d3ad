#include "ask.hpp"
#include "present/sweep.hpp"

namespace {

gegen::Result table_from(const std::string& spec) {
  return gegen::present::present(gegen::table({.text = spec}));
}

}  // namespace

TEST_CASE("A sweep runs in the order of its spec, with the command's own columns") {
  const auto result = table_from(
      "command = 'spectrum'\noptions = {max_degree = 2}\n[sweep]\nmodel = ['abs(g)', 'sign(g)']\nd "
      "= '10:100:x10'");
  CHECK(column(result.data, "rows", "d") ==
        std::vector<double>{10, 10, 100, 100, 10, 10, 100, 100});
  CHECK(result.data.at("rows.6.xi_norm2").number() ==
        ask("spectrum", {{"model", "sign(g)"}, {"d", "100"}}).at("degrees.0.xi_norm2").number());
}

TEST_CASE("A row that fails says why, and the others still print") {
  const auto result = table_from(
      "command = 'exponents'\nsweep = {model = ['abs(g)', 'tanj(g)', 'hard(3)']}\ncolumns = "
      "['generative_exponent']");
  CHECK(result.status == gegen::Status::bad_input);
  CHECK(result.data.at("rows.0.problem").is_null());
  CHECK(mentions(*result.data.at("rows.1.problem").get_if<std::string>(), "tanh"));
  CHECK(result.data.at("rows.2.generative_exponent").number() == 3);
}

TEST_CASE("A column that no result has is named") {
  const auto result = table_from(
      "command = 'exponents'\noptions = {model = 'g'}\ncolumns = ['generative_exponnent']");
  CHECK(result.status == gegen::Status::bad_input);
  CHECK(mentions(result.notes.at(0), "generative_exponnent"));
}

TEST_CASE("A bad spec is refused with its line and cause") {
  const auto [spec, cause] = GENERATE(table<const char*, const char*>({
      {"command = 'spectrum'\nswep = {d = 3}", "line 2: unknown key swep (did you mean sweep?)"},
      {"command = 'spectrum'\n[options]\ndigts = 3", "line 3: spectrum has no option digts"},
      {"command = 'spectrun'", "line 1: unknown command"},
      {"command = 'table'", "other than table"},
      {"schema = 2\ncommand = 'spectrum'", "schema 1"},
      {"command = 'spectrum'\nround = 'x'", "line 2: round must be a whole number"},
      {"command = 'spectrum'\nsweep = {d = []}", "line 2: the list is empty"},
      {"command = 'spectrum'\nsweep = {d = '1..1000', digits = '1..1000'}", "limited to"},
      {"command = 'spectrum\n", "line 1"},
  }));
  const std::string message = refusal([spec = spec] { return table_from(spec); });
  CAPTURE(message);
  CHECK(mentions(message, cause));
}
