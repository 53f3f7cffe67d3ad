#include <fmt/format.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <locale>
#include <set>
#include <sstream>

#include "catch.hpp"
#include "cli/arguments.hpp"
#include "core/c_locale.hpp"
#include "core/files.hpp"
#include "gegen/gegen.hpp"

namespace {

/// Both locales of a host, C's and C++'s, while it lives. Turkish has decimal commas, points
/// between thousands, a small I without a dot, and in this encoding letters among the bytes of
/// UTF-8.
class TurkishHost {
 public:
  explicit TurkishHost(const std::filesystem::path& folder) {
    const std::string make =
        fmt::format("localedef -i tr_TR -f ISO-8859-9 '{}/{}'", folder.string(), name);
    REQUIRE(std::system(make.c_str()) == 0);  // NOLINT(bugprone-command-processor)
    setenv("LOCPATH", folder.c_str(), 1);
    REQUIRE(std::setlocale(LC_ALL, name) != nullptr);
    std::locale::global(std::locale(std::locale::classic(), new Commas));
  }
  TurkishHost(const TurkishHost&) = delete;
  TurkishHost& operator=(const TurkishHost&) = delete;
  ~TurkishHost() {
    unsetenv("LOCPATH");
    std::locale::global(std::locale::classic());
  }

  [[nodiscard]] static bool is_in_force() {
    std::ostringstream text;
    text << 1234.5;
    return text.str() == "1.234,5" && std::strtod("0,5", nullptr) == 0.5;
  }

 private:
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  static constexpr const char* name = "tr_TR.ISO-8859-9";
};

/// The example of each quick command, and lines that print errors, read files or are refused.
std::vector<std::string> lines_for_locales(const std::string& folder) {
  std::vector<std::string> lines{
      "simulate spectral \"abs(g) + 0.35*noise\" -d 20 --alpha 2.5,60 --trials 40 --threads 1 "
      "--resume --out " +
          folder + "/runs.csv",
      "verify " + folder + "/typed.csv --model \"abs(g)\" --algorithm spectral",
      "simulate amp \"tanh(g) + 0.5*noise\" -d 30 --alpha 1.5 --trials 4",
      "curve bayes \"g1*g2 + 0.5*noise\" --alpha 2.5 --digits 2",
      "curve sgd \"tanh(g) + 0.5*noise\" -d 1000 --rate 0.25 --start 0.1",
      "spectrum \"Φ(1.5·g) + σ*noise\" --set σ=0.5:1:0.25 -d 12345 --input SPHERE",
      "spectrum \"abs(g)\" -d 10 --digits 30 --max-degree 2",
      "spectrum \"sign(g - 0.25)\" -d 10 --certify --max-degree 2",
      "deepsets model --activation arctan -N 4",
      "deepsets simulate --runs 2 --steps 5 -N 4",
      "table stored/schema-1/spec.toml",
      "table " + folder + "/spec.toml",
      "table " + folder + "/missing.toml",
      "predict g -d 1000 --timeout 0.0001",
      "predict \"g + ü\" -d 1000 --input GAUSSIAN",
      "predict --help"};
  const std::set<std::string> slow{"simulate", "verify", "table", "deepsets model",
                                   "deepsets simulate"};
  for (const gegen::Command& command : gegen::commands())
    if (!slow.contains(command.name)) lines.push_back(command.name + " " + command.example);
  return lines;
}

/// The result in every format with the points of its figure, or the refusal.
std::string all_output_of(const std::string& line) {
  std::vector<std::string> words;
  std::istringstream stream(line);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  std::string text;
  const std::string error = refusal([&] {
    const auto invocation = gegen::cli::read_arguments(words);
    if (invocation.reply) throw gegen::InputError(*invocation.reply);
    const auto result = gegen::run_in_order(invocation.command, invocation.arguments);
    for (const char* format : {"text", "json", "csv", "markdown", "latex", "html"})
      text += render(result, gegen::parse_format(format));
    for (const auto& plot : figure(result))
      for (const auto& series : plot.series)
        for (std::size_t i = 0; i < series.x.size(); ++i)
          text += fmt::format("{} {}\n", series.x[i], series.y[i]);
  });
  return text + error;
}

}  // namespace

TEST_CASE("The host's locale changes nothing that is read or printed, and is left as it is") {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("gegen-{}", getpid());
  std::filesystem::create_directories(folder);
  gegen::write_file(
      folder / "typed.csv",
      "DIM,ALPHA,Overlap²,süre\n30,2.5,0.71,1.5\n30,2.5,0.83,1.25\n30,2.5,0.6,1.75\n");
  gegen::write_file(folder / "spec.toml",
                    "command = 'basis gegenbauer'\noptions = {d = 12345, l = 2, at = 0.125}\n");
  const auto lines = lines_for_locales(folder);
  std::vector<std::string> expected;
  for (const auto& line : lines) expected.push_back(all_output_of(line));
  CHECK(mentions(expected[0], " ± 0.0"));
  CHECK(std::ranges::count_if(expected, [](const auto& text) {
          return mentions(text, "\"schema\"");
        }) == std::ssize(lines) - 4);
  {
    const TurkishHost host(folder);
    REQUIRE(TurkishHost::is_in_force());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      CAPTURE(lines[i]);
      CHECK(all_output_of(lines[i]) == expected[i]);
    }
    CHECK(TurkishHost::is_in_force());
  }
  std::filesystem::remove_all(folder);
}

TEST_CASE("A double is read whole, and only if it is one") {
  CHECK(gegen::read_double("-1.5e3") == -1500.0);
  CHECK(gegen::read_double(".25") == 0.25);
  CHECK(gegen::read_double("5e-324") == std::numeric_limits<double>::denorm_min());
  CHECK(gegen::read_double("0e-400") == 0.0);
  CHECK(gegen::read_double("-inf") == -HUGE_VAL);
  CHECK(std::isnan(gegen::read_double("NaN").value()));
  for (const char* text :
       {"", "-", ".", " 1", "1 ", "+1", "--1", "1,5", "0x10", "-0X1", "1e", "1e400", "1e-400"}) {
    CAPTURE(text);
    CHECK(!gegen::read_double(text));
  }
  CHECK(
      !gegen::read_double(std::string("1\0"
                                      "2",
                                      3)));
  CHECK(gegen::nearest_double("1e-400") == 0);
  CHECK(gegen::nearest_double("1e400") == HUGE_VAL);
}
