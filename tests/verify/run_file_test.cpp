#include "verify/reader/run_file.hpp"

#include <algorithm>
#include <array>

#include "catch.hpp"

namespace run_file_test {

using gegen::verify::Measured;
using gegen::verify::Named;
using gegen::verify::parse_run_file;
using gegen::verify::Reading;
using gegen::verify::RunFile;

/// Each is d, m and the value.
using Triples = std::vector<std::array<double, 3>>;

Triples triples(const RunFile& file) {
  Triples result;
  for (const auto& run : file.runs) result.push_back({run.d, run.m, run.value});
  return result;
}

bool says(const std::vector<std::string>& sentences, const std::string& part) {
  return std::ranges::any_of(sentences, [&](const auto& text) { return mentions(text, part); });
}

std::string refusal_of(const std::string& text, const Reading& reading = {}) {
  return refusal([&] { return parse_run_file(text, reading); });
}

TEST_CASE("Run files as people save them read as a clean one") {
  const std::string text =
      GENERATE("d,m,overlap2\n100,1000,0.25\n200,3000,0.5625\n",
               "d;m;overlap2\r\n100;1000;0,25\r\n200;3000;0,5625",
               "\xEF\xBB\xBF D \t N \t Overlap \n100\t1e3\t-0.5\n200\t3000.0\t0.75\n",
               "Spectral runs, March\n\nd,n,overlap\n100,1000,0.5\n,,\n\n200,3000,0.75\n",
               "overlap against d and m\nd m overlap\n100 1000 0.5\n200 3000 0.75\n",
               "dim, samples, cosine\nseed,d,m,overlap\n1,100,1000,0.5\n2,200,3000,0.75\n",
               ",d,m,seed,overlap2,comment\n0,100,1000,7,0.25,\"a, b\"\n1,200,3000,8,0.5625,\n",
               "d,m,overlap2\n100,1000,\"0,25\"\n200,3000,\"0,5625\"\n",
               "# d m overlap\n1.0e+02 1.0e+03 5.0e-01\n2.0e+02 3.0e+03 7.5e-01\n",
               "d,m,overlap2\r100,1000,0.25\rd,m,overlap2\r200,3000,0.5625\r",
               "d m overlap\n100 1000 0.5\nd m overlap\n200 3000 0.75\n",
               "# schema: 1\n# gegen simulate sgd 'g^2'\nd,m,trial,overlap2,hitting_time\n"
               "100,1000,0,0.25,inf\n200,3000,0,0.5625,45\n",
               "dim,n_samples,cosine\n100,1000,0.5\n200,3000,0.75\n",
               "$d$,$\\alpha$,|overlap|\n100,10,0.5\n200,15,0.75\n",
               "d,α,squared_overlap\n100,10.0,0.25\n200,15.000,0.5625\n",
               "d,m,overlap\n100,1000.0000000000001,0.5\n200,2999.9998,0.75\n",
               "\"d\" \"m\" \"overlap\"\n\"1\" 100 1000 0.5\n\"2\" 200 3000 0.75\n",
               "\"d\",\"m\",\"overlap\"\n\"a\",100,1000,0.5\n\"b\",200,3000,0.75\n",
               "\"\",\"d\",\"m\",\"overlap\"\n\"1\",100,1000,0.5\n\"2\",200,3000,0.75\n",
               "     d     m  overlap\n0  100  1000     0.50\n1  200  3000     0.75\n\n[2 rows x 3 "
               "columns]\n",
               "|    |   d |    m |   overlap |\n|---:|----:|-----:|----------:|\n"
               "|  0 | 100 | 1000 |      0.5  |\n|  1 | 200 | 3000 |      0.75 |\n",
               "```csv\nd,m,overlap\n100,1000,0.5\n200,3000,0.75\n```\n",
               "          overlap\nd   m\n100 1000     0.50\n200 3000     0.75\n",
               "d,m,overlap # March\n100,1000,0.5 # \"slow\", again\n200,3000,0.75#fast\n",
               "d m overlap\n100 1000 0.5 #slow run\n200 3000 0.75\n",
               "note,d,m,overlap\nrun # 1,100,1000,0.5\n\"# 2\",200,3000,0.75\n");
  CAPTURE(text);
  const RunFile file = parse_run_file(text);
  CHECK(triples(file) == Triples{{100, 1000, file.is_overlap ? 0.5 : 0.25},
                                 {200, 3000, file.is_overlap ? 0.75 : 0.5625}});
  CHECK(file.runs[1].count == 1);
  CHECK(std::isnan(file.runs[1].deviation));
  CHECK(file.warnings.empty());
}

TEST_CASE("A bad cell or an ambiguous file is refused with its line and cause") {
  const auto [text, line, cause] = GENERATE(table<const char*, const char*, const char*>({
      {"d,m,overlap\n100,1000,0.5\n100,2000,nan\n", "line 3", "not a finite number"},
      {"d,m,overlap\n100,,0.5\n", "line 2", "m is missing"},
      {"d,m,cos\n100,1000,\n", "line 2", "overlap (the column \"cos\") is missing"},
      {"d,m,overlap\n100,1000,0,5\n", "line 2", "decimal commas"},
      {"seed,d,m,overlap\n0,100,1000,0,5\n1,100,1000,0,7\n", "line 2", "decimal commas"},
      {"d;m;overlap\n100;1.000;0,5\n", "line 2", "ambiguous"},
      {"d,m,overlap2\n100,1000,1.5\n", "line 2", "between 0 and 1"},
      {"d,m,overlap\n100.5,1000,0.5\n", "line 2", "whole number"},
      {"d,m,overlap\n100,600.5,0.5\n", "line 2", "whole number"},
      {"d,m,overlap\n100,6000000.5,0.5\n", "line 2", "whole number"},
      {"d,m,overlap\n100,0,0.5\n", "line 2", "m is 0"},
      {"d,alpha,overlap\n100,-1,0.5\n", "line 2", "alpha·d"},
      {"d,m,n,overlap\n100,1000,5,0.5\n", "line 1", "--columns m=m or --columns m=n"},
      {"d,n_train,samples,overlap\n100,1000,5,0.5\n", "line 1", "\"n_train\" and \"samples\""},
      {"d,d,m,overlap\n100,200,1000,0.5\n", "line 1", "--columns d=1 or --columns d=2"},
      {"d,m,loss\n100,1000,0.5\n", "line 1", "no column overlap"},
      {"p,t,q\n100,1000,0.5\n", "line 1", "the columns are \"p\", \"t\", \"q\""},
      {"m,overlap\n1000,0.5\n", "line 1", "with -d"},
      {"100 1000 0.5\n", "line 1", "--columns d=1,m=2,overlap=3"},
      {"d,m,overlap,overlap2\n100,1000,0.5,0.5\n", "line 2", "not the square"},
      {"d,m,overlap_mean\n100,1000,0.5\n", "line 1", "--runs N"},
      {"d,m,overlap_mean,std,runs\n100,1000,0.5,-0.1,4\n", "line 2", "negative"},
      {"d,m,overlap\n100,1000,\"0.5\n", "line 2", "never closed"},
      {"# schema: 2\nd,m,overlap\n100,1000,0.5\n", "line 1", "schema 1"},
      {"  d m overlap\n0 100 1000 0.5\n.. ... ... ...\n99 100 1000 0.5\n", "line 3", "to_string"},
      {"  overlap\nd m\n100 1000 0.5\n2000 0.6\n", "line 4", "reset_index"},
      {"   overlap  loss\n   mean std mean\nd m\n9 50 0.5 0.1 3\n", "line 2", "to_csv"},
      {"  d m overlap\n      mean std\n0 9 50 0.5 0.1\n", "line 2", "to_csv"},
      {"  mean std count\nd m\n9 50 0.5 0.1 3\n", "line 1", "--columns overlap_mean=mean"},
      {"  kind d m overlap\n0 sgd 9 50 0.5\n1 power method 9 50 0.5\n", "line 3", "a space"},
      {"  overlap\nkind d m\npower method 9 50 0.5\n", "line 3", "a space"},
      {"d,m,overlap\n#100,1000,0.5\n", "line 2", "every line begins with #"},
      {"d,m,rep0,rep1,rep2\n9,50,0.1,0.2,0.3\n", "line 1", "--columns 'overlap=rep*'"},
      {"d,m,overlap_2,overlap_50,overlap_900\n9,50,0.1,0.2,0.3\n", "line 1", "=overlap_*'"},
      {"d,m,cos_0,cos_1,overlap0,overlap1\n9,50,0.1,0.2,0.3,0.4\n", "line 1", "two sets"},
      {"d,m,overlap_0,overlap_1\n9,50,0.1,nan\n", "line 2", "\"overlap_1\""},
      {"d,m,overlap_0,overlap_1\n9,50,,\n", "line 2", "missing"},
      {"d,m,overlap_mean,std,runs\n9,50,0.06,0.41,30\n", "line 2", "both signs"},
      {"d,m,overlap_mean,sem,runs\n9,50,0.30,0.17,30\n", "line 2", "both signs"},
      {"d,m,overlap_mean,std,runs\n9,50,0.5,0.1,30\n9,90,-0.1,0.2,30\n", "line 3", "both signs"},
      {"d,m,overlap_mean,runs\n9,50,0.2,30\n9,90,-0.1,30\n", "line 3", "both signs"},
      {"d,m,mean,std,count\n100,1000,0.5,0.1,4\n", "line 1", "--columns overlap2_mean=mean"},
      {"  d ... overlap\n0 100 ... 0.5\n", "line 1", "to_string"},
  }));
  const std::string message = refusal_of(text);
  CAPTURE(text, message);
  CHECK((mentions(message, line) && mentions(message, cause)));
}

TEST_CASE("A file that is no table is told what to do") {
  CHECK(mentions(refusal_of("PK\x03\x04 m.npy"), "gegen.verify"));
  CHECK(mentions(refusal_of("PK\x03\x04 xl/workbook.xml"), "workbook"));
  CHECK(mentions(refusal_of("\x93NUMPY"), "numpy.savetxt"));
  CHECK(mentions(refusal_of("\x80\x04"), "pickle"));
  CHECK(mentions(refusal_of("[\n {\"d\": 100, \"m\": 1000, \"overlap\": 0.5}\n]"), "JSON"));
  CHECK(mentions(refusal_of("{\"m\": [" + std::string(1 << 21, '1') + "]}"), "JSON"));
  CHECK(mentions(refusal_of(std::string("d\0,\0", 4)), "UTF-8"));
  CHECK(mentions(refusal_of("d,m,overlap\n"), "no runs"));
  CHECK(mentions(refusal_of(""), "no line names"));
}

TEST_CASE("A message shows a user's text short and without control characters") {
  const std::string message = refusal_of("d,m,overlap\n100,1000,\x1B[2J" + std::string(999, 'x'));
  CHECK(mentions(message, "\"?[2Jxxx"));
  CHECK(message.size() < 120);
}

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

TEST_CASE("Every line that gives no run is counted in a note") {
  const RunFile file = parse_run_file("March\nd,step,overlap\n100,0,nan\n# x\n100,50,0.5\n");
  CHECK(triples(file) == Triples{{100, 50, 0.5}});
  CHECK(says(file.notes, "above the table were skipped: 1"));
  CHECK(says(file.notes, "m = 0 were left out: 1, the first being line 3"));
  CHECK(says(file.notes, "# were skipped: 1, the first being line 4"));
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

TEST_CASE("A first cell that begins with # is told from a row that is commented out") {
  const auto [name, first, second, runs, warns] =
      GENERATE(table<const char*, const char*, const char*, std::size_t, bool>({
          {"run", "#0", "#1", 2, false},
          {"colour", "#ff0000", "blue", 2, false},
          {"run", "#0", "1", 1, false},
          {"run", "#run9", "run10", 1, false},
          {"run", "# #0", "#1", 1, false},
          {"colour", "#blue", "blue", 1, false},
          {"alpha", "#5", "9", 1, false},
          {"method", "#sgd", "spectral", 1, true},
          {"commit", "#ab12cd", "f3e4d5", 1, true},
      }));
  const std::string text =
      std::string(name) + ",d,m,overlap\n" + first + ",10,50,0.5\n" + second + ",10,90,0.75\n";
  CAPTURE(text);
  const RunFile file = parse_run_file(text);
  CHECK(triples(file) ==
        (runs == 2 ? Triples{{10, 50, 0.5}, {10, 90, 0.75}} : Triples{{10, 90, 0.75}}));
  CHECK(says(file.warnings, "may be rows") == warns);
}

TEST_CASE("A printed groupby().agg() repeats the index above its blanks") {
  const RunFile file = parse_run_file(
      "       overlap            \n"
      "          mean   std count\n"
      "d  m                      \n"
      "20 50     0.50  0.05    12\n"
      "   100    0.75  0.04    12\n"
      "40 50     0.25  0.03    11\n"
      "   100    0.50  0.02    10\n");
  CHECK(triples(file) == Triples{{20, 50, 0.5}, {20, 100, 0.75}, {40, 50, 0.25}, {40, 100, 0.5}});
  CHECK(file.runs[3].count == 10);
  CHECK(file.runs[3].deviation == 0.02);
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

TEST_CASE("A file with 10,000 values of m is read whole") {
  std::string text = "d,m,trials,overlap\n";
  for (int m = 1; m <= 10'000; ++m) text += "100," + std::to_string(m) + ",8,0.5\n";
  const auto runs = parse_run_file(text).runs;
  REQUIRE(runs.size() == 10'000);
  CHECK(runs.back().m == 10'000);
  CHECK(runs.back().count == 8);
}

}  // namespace run_file_test
