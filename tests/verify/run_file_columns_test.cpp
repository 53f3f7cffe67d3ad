#include "verify/run_files.hpp"

namespace run_file_test {

TEST_CASE("The choice of the column of samples is told") {
  RunFile file = parse_run_file("N,d,samples,overlap\n64,200,600,0.5\n");
  CHECK(triples(file) == Triples{{200, 600, 0.5}});
  CHECK(file.columns == Named{{"d", "d"}, {"m", "samples"}, {"overlap", "overlap"}});
  CHECK(says(file.warnings, "--columns m=N"));

  file = parse_run_file("N,d,overlap\n600,200,0.5\n900,200,0.6\n");
  CHECK(says(file.notes, "\"N\" is read as the number of samples"));
  CHECK(file.warnings.empty());

  file = parse_run_file("N,d,P,overlap\n64,200,600,0.5\n64,200,900,0.6\n");
  CHECK(file.runs[1].m == 64);
  CHECK(says(file.warnings, "--columns m=P"));

  file = parse_run_file("d,alpha,steps,overlap\n200,3,50,0.5\n");
  CHECK(file.runs[0].m == 600);
  CHECK(says(file.notes, "--columns m=steps"));

  CHECK(parse_run_file("N,alpha,overlap\n200,3,0.5\n", {.d = 200}).runs[0].m == 600);
}

TEST_CASE("alpha gives m, or is held to it") {
  RunFile file = parse_run_file("d,alpha,overlap\n200,0.30000000000000004,0.5\n");
  CHECK(file.runs[0].m == 60);
  CHECK(file.notes.empty());

  file = parse_run_file("d,alpha,overlap\n200,1.3333,0.5\n");
  CHECK(file.runs[0].m == 267);
  CHECK(says(file.notes, "rounded"));

  CHECK(parse_run_file("d,m,alpha,overlap\n2000,2666,1.33,0.5\n").warnings.empty());
  const char* const at_odds = "d,m,alpha,overlap\n200,600,3,0.5\n200,600,4,0.5\n";
  CHECK(says(parse_run_file(at_odds).warnings, "times d: 1, the first being line 3"));
  CHECK(parse_run_file(at_odds, {.columns = {{"alpha", "alpha"}}}).runs[1].m == 800);
}

TEST_CASE("-d stands in for a column, and does not pick rows") {
  CHECK(triples(parse_run_file("alpha,overlap\n3,0.5\n", {.d = 200})) == Triples{{200, 600, 0.5}});
  CHECK(parse_run_file("d,m,overlap\n200,600,0.5\n", {.d = 200}).runs[0].d == 200);
  CHECK(mentions(refusal_of("dim,m,overlap\n200,600,0.5\n100,600,0.5\n", {.d = 200}),
                 "--where dim=200"));
  CHECK(mentions(refusal_of("m,overlap\n600,0.5\n", {.d = 1}), "-d must be"));
}

TEST_CASE("Means are read with their count and their deviation") {
  const std::string text =
      GENERATE("d,m,overlap_mean,overlap_std,runs\n100,1000,0.5,0.25,16\n",
               "d,m,mean_overlap,std,n_trials\n100,1000,0.5,0.25,16\n",
               "d,m,avg_overlap,overlap_sem,count\n100,1000,0.5,0.0625,16\n",
               "d,m,overlap,overlap_std,trials\n100,1000,0.5,0.25,16\n",
               ",,overlap,overlap,overlap\n,,mean,std,count\nd,m,,,\n100,1000,0.5,0.25,16\n",
               ",d,m,overlap,overlap,overlap\n,,,mean,std,count\n0,100,1000,0.5,0.25,16\n");
  CAPTURE(text);
  const RunFile file = parse_run_file(text);
  CHECK(triples(file) == Triples{{100, 1000, 0.5}});
  CHECK(file.is_overlap);
  CHECK(file.runs[0].count == 16);
  CHECK(file.runs[0].deviation == 0.25);
}

TEST_CASE("Means may lack a deviation, and take their count from --runs") {
  const auto [text, runs] = GENERATE(table<const char*, std::optional<double>>({
      {"d,m,trials,overlap2,overlap2_error,overlap2_grade\n20,60,3,0.881,8.9e-1,sampled\n", {}},
      {"d,m,overlap2_mean\n20,60,0.881\n", 3},
      {"d,m,overlap2\n20,60,0.881\n", 3},
  }));
  const RunFile file = parse_run_file(text, {.runs = runs});
  CHECK(triples(file) == Triples{{20, 60, 0.881}});
  CHECK(file.runs[0].count == 3);
  CHECK(std::isnan(file.runs[0].deviation));
  CHECK(mentions(refusal_of("d,m,overlap2_mean,runs\n20,60,0.8,4\n", {.runs = 3}), "--runs is 3"));
  CHECK(mentions(refusal_of("d,m,overlap\n20,60,0.8\n20,60,0.7\n", {.runs = 2}), "single runs"));
}

TEST_CASE("A count or an index beside single runs does not make them means") {
  const std::string text = GENERATE("d,m,trials,overlap\n20,60,2,0.5\n20,60,2,0.6\n",
                                    "d,m,run,overlap\n20,60,4,0.5\n20,90,5,0.6\n",
                                    "d,m,runs,overlap\n20,60,1,0.5\n20,90,2,0.6\n",
                                    "d,m,seed,trials,overlap\n20,60,0,2,0.5\n20,90,1,2,0.6\n",
                                    "d,m,overlap,overlap_std\n20,60,0.5,0.1\n20,90,0.6,0.1\n");
  CAPTURE(text);
  const auto run = parse_run_file(text).runs.at(1);
  CHECK(run.value == 0.6);
  CHECK(run.count == 1);
}

TEST_CASE("The quantity follows what the algorithm measures") {
  const char* const text = "d,m,mse,training_mse,statistic\n10,60,1.5,0.1,-8.5\n";
  CHECK(parse_run_file(text, {.measured = Measured::mse}).runs[0].value == 1.5);
  CHECK(parse_run_file(text, {.measured = Measured::statistic}).runs[0].value == -8.5);
  CHECK(mentions(refusal_of("d,m,mse\n10,60,-1\n", {.measured = Measured::mse}), "negative"));
}

TEST_CASE("The precision is that of the column read, which is the finer of two") {
  const auto [text, is_overlap, decimals, digits] = GENERATE(table<const char*, bool, int, int>({
      {"d,m,overlap\n10,60,0.012\n10,60,0.50\n", true, 3, 2},
      {"d,m,overlap\n10,60,-2.50e-02\n", true, 4, 3},
      {"d,m,overlap,overlap2\n10,60,0.71,0.50123\n", false, 5, 5},
      {"d,m,overlap,overlap2\n10,60,0.7079,0.50\n", true, 4, 4},
  }));
  CAPTURE(text);
  const RunFile file = parse_run_file(text);
  CHECK(file.is_overlap == is_overlap);
  CHECK(file.decimals == decimals);
  CHECK(file.digits == digits);
}

TEST_CASE("--columns takes names and numbers") {
  const Triples expected{{100, 1000, 0.5}};
  CHECK(triples(parse_run_file("d,n,m\n100,1000,0.5\n", {.columns = {{"overlap", "m"}}})) ==
        expected);
  const Reading numbered{.columns = {{"d", "2"}, {"m", "1"}, {"overlap", "3"}}};
  const std::string text =
      GENERATE("1.0e+03 1.0e+02 5.0e-01\n", "# by hand\n1000;100;0,5\n", "P,L,q\n1000,100,0.5\n");
  CHECK(triples(parse_run_file(text, numbered)) == expected);
}

TEST_CASE("--columns lists the roles or the columns that there are") {
  const auto message = [](const Named& columns) {
    return refusal_of("d,m,q\n100,1000,0.5\n", {.columns = columns});
  };
  CHECK(mentions(message({{"cos", "q"}}), "d, m, alpha, overlap, overlap_mean"));
  CHECK(mentions(message({{"overlap", "cos"}}), "\"d\", \"m\", \"q\""));
  CHECK(mentions(message({{"overlap", "4"}}), "no column \"4\""));
  CHECK(mentions(message({{"overlap", "q"}, {"m", "q"}}), "two roles"));
  CHECK(mentions(message({{"m", "m"}, {"m", "d"}}), "twice"));
}

TEST_CASE("--where picks rows before their cells are read") {
  const char* const text =
      "method,sigma,d,m,overlap\nspectral,0.30000000000000004,100,1000,0.5\n"
      "spectral,0.5,100,1000,0.4\nsgd,0.30,100,1000,nan\n";
  const RunFile file = parse_run_file(text, {.where = {{"Method", "spectral"}, {"sigma", "0.3"}}});
  CHECK(triples(file) == Triples{{100, 1000, 0.5}});
  CHECK(says(file.notes, "left out: 1 of 3"));
  CHECK(file.warnings.empty());
  CHECK(mentions(refusal_of(text, {.where = {{"method", "amp"}}}), "\"spectral\", \"sgd\""));
  CHECK(mentions(refusal_of(text, {.where = {{"algo", "amp"}}}), "\"method\", \"sigma\""));

  const char* const tagged = "d,m,overlap,tag\n100,1000,0.5,run #3 # slow\n100,1000,0.4,run #4\n";
  CHECK(triples(parse_run_file(tagged, {.where = {{"tag", "run #3"}}})) == triples(file));
}

TEST_CASE("A column that tells experiments apart is warned of, and no other") {
  using Four = std::array<const char*, 4>;
  const auto [name, cells, option] = GENERATE(table<const char*, Four, const char*>({
      {"method", {"spectral", "spectral", "sgd", "sgd"}, "--where method=spectral"},
      {"sigma", {"0.1", "0.2", "0.3", "0.4"}, "--where sigma=0.1"},
      {"gamma", {"0.5", "2", "0.5", "2"}, "--where gamma=0.5"},
      {"my kind", {"a b", "c", "a b", "c"}, "--where '4=a b'"},
      {"sigma", {"0.3", "0.30", "0.3", "0.30000000000000004"}, ""},
      {"seed", {"7", "42", "7", "42"}, ""},
      {"k", {"0", "1", "0", "1"}, ""},
      {"wallTime", {"2", "5", "2", "5"}, ""},
      {"hitting_time", {"inf", "40", "inf", "40"}, ""},
      {"loss", {"0.11", "0.12", "0.13", "0.14"}, ""},
      {"comment", {"slow", "ok", "slow", "ok"}, ""},
      {"threshold", {"1.5", "1.5", "2.5", "2.5"}, ""},
  }));
  std::string text = std::string("d,m,overlap,") + name + "\n";
  for (std::size_t i = 0; i < cells.size(); ++i)
    text += std::string(i < 2 ? "100,600,0.5," : "100,900,0.5,") + cells[i] + "\n";
  const auto warnings = parse_run_file(text).warnings;
  CAPTURE(text, warnings);
  CHECK(warnings.size() == (*option == '\0' ? 0 : 1));
  CHECK((warnings.empty() || says(warnings, option)));
}

using Series = std::vector<std::size_t>;

Series series_of(const RunFile& file) {
  Series result;
  for (const auto& run : file.runs) result.push_back(run.series);
  return result;
}

TEST_CASE("Rows with one seed are one series") {
  using Four = std::array<const char*, 4>;
  const auto [names, cells, expected] = GENERATE(table<const char*, Four, Series>({
      {"seed", {"7", "3", "3.0", "7"}, {1, 2, 2, 1}},
      {"run_id", {"1_10", "11_0", "1_10", "11_0"}, {1, 2, 1, 2}},
      {"seed", {"9007199254740993", "9007199254740992", "9007199254740993", "x"}, {1, 2, 1, 3}},
      {"Trial", {"a", "", "nan", "a"}, {1, 2, 3, 1}},
      {"seed,rep", {"5,0", "5,1", "5,1", "5,0"}, {1, 2, 2, 1}},
      {"seed,seed", {"0,0", "1,1", "0,0", "1,1"}, {1, 2, 1, 2}},
      {"run", {"0", "1", "2", "3"}, {0, 0, 0, 0}},
      {"seed", {"5", "5", "5", "5"}, {0, 0, 0, 0}},
      {"seed", {"", "", "", ""}, {0, 0, 0, 0}},
      {"run_time", {"2", "3", "2", "3"}, {0, 0, 0, 0}},
  }));
  std::string text = std::string("d,m,overlap,") + names + "\n";
  for (std::size_t i = 0; i < cells.size(); ++i)
    text += std::string(i < 2 ? "100,600,0.5," : "100,900,0.5,") + cells[i] + "\n";
  CAPTURE(text);
  const RunFile file = parse_run_file(text);
  CHECK(series_of(file) == expected);
  CHECK((file.columns.back().first == "seed") == (expected[0] != 0));
}

TEST_CASE("--columns names the seed") {
  const RunFile file =
      parse_run_file("k,d,m,overlap\n9,20,0,0.1\n4,20,60,0.5\n8,20,60,0.6\n8,20,90,0.7\n",
                     {.columns = {{"seed", "k"}}});
  CHECK(series_of(file) == Series{1, 2, 2});
  CHECK(file.columns.back() == Named::value_type{"seed", "k"});
}

TEST_CASE("A numbered family of columns is read as runs") {
  const auto [names, given] = GENERATE(table<const char*, const char*>({
      {"overlap_0,overlap_2,overlap_1", ""},
      {"overlap1,overlap3,overlap2", ""},
      {"cos[8],cos[10],cos[9]", ""},
      {"seed7_overlap,seed123_overlap,seed42_overlap", ""},
      {"repeat0,repeat2,repeat1", "repeat*"},
      {"Q_10,Q_30,Q_20", "q*"},
      {"0,2,1", "*"},
  }));
  CAPTURE(names);
  const RunFile file = parse_run_file(
      std::string("oversampling_ratio,") + names + "\n2,0.1,0.3,-0.2\n3,0.4,0.625,0.5\n",
      {.columns = *given == '\0' ? Named{} : Named{{"overlap", given}}, .d = 10});
  CHECK(triples(file) == Triples{{10, 20, 0.1},
                                 {10, 20, 0.2},
                                 {10, 20, 0.3},
                                 {10, 30, 0.4},
                                 {10, 30, 0.5},
                                 {10, 30, 0.625}});
  CHECK(series_of(file) == Series{1, 2, 3, 1, 2, 3});
  CHECK(file.is_overlap);
  CHECK(file.decimals == 3);
  CHECK(file.warnings.empty());
}

TEST_CASE("Runs of a wide file that are absent or unread are warned of") {
  const char* const text = "d,m,overlap2_0,overlap2_1\n9,50,0.1,0.2\n9,90,,0.4\n";
  RunFile file = parse_run_file(text);
  CHECK(triples(file) == Triples{{9, 50, 0.1}, {9, 50, 0.2}, {9, 90, 0.4}});
  CHECK(series_of(file) == Series{1, 2, 2});
  CHECK(file.columns[2] == Named::value_type{"overlap2", "overlap2_*"});
  CHECK(says(file.warnings, "left out: 1, the first being line 3"));
  CHECK(mentions(refusal_of(text, {.runs = 2}), "is one run"));

  file = parse_run_file(text, {.columns = {{"overlap2", "overlap2_1"}}});
  CHECK(triples(file) == Triples{{9, 50, 0.2}, {9, 90, 0.4}});
  CHECK(says(file.warnings, "--columns 'overlap2=overlap2_*'"));

  file = parse_run_file("d,m,overlap,overlap_0,overlap_1,overlap_2\n9,50,0.5,0.4,0.5,0.6\n");
  CHECK(triples(file) == Triples{{9, 50, 0.5}});
  CHECK(says(file.warnings, "--columns 'overlap=overlap_*'"));
}

TEST_CASE("A 2 that may be an exponent makes no family") {
  const auto [text, is_ambiguous] = GENERATE(table<const char*, bool>({
      {"d,m,overlap,overlap2\n9,50,0.5,0.25\n", false},
      {"d,m,overlap2,overlap4\n9,50,0.25,0.0625\n", false},
      {"d,m,overlap1,overlap2,overlap3\n9,50,0.5,0.25,0.125\n", false},
      {"d,m,overlap1,overlap2\n9,50,0.3,0.25\n", true},
      {"d,m,overlap0,overlap2\n9,50,0.01,0.25\n", true},
  }));
  CAPTURE(text);
  const RunFile file = parse_run_file(text);
  CHECK(triples(file) == Triples{{9, 50, 0.25}});
  CHECK_FALSE(file.is_overlap);
  CHECK(says(file.warnings, "ambiguous") == is_ambiguous);
}

TEST_CASE("Means that overlaps of one sign can give are read") {
  const auto [cells, mean] = GENERATE(table<const char*, double>({
      {"0.25,0.5,4", 0.25},    // 0, 0, 0 and 1
      {"0.00,0.01,100", 0.0},  // 0.004, rounded
      {"0.2,0.3,30", 0.2},
      {"-0.9,0.02,30", 0.9},
  }));
  const RunFile file = parse_run_file(std::string("d,m,overlap_mean,std,runs\n9,50,") + cells);
  CHECK(triples(file) == Triples{{9, 50, mean}});
  CHECK(says(file.warnings, "negative") == (*cells == '-'));
}

}  // namespace run_file_test
