#include "verify/run_files.hpp"

namespace run_file_test {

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

TEST_CASE("Every line that gives no run is counted in a note") {
  const RunFile file = parse_run_file("March\nd,step,overlap\n100,0,nan\n# x\n100,50,0.5\n");
  CHECK(triples(file) == Triples{{100, 50, 0.5}});
  CHECK(says(file.notes, "above the table were skipped: 1"));
  CHECK(says(file.notes, "m = 0 were left out: 1, the first being line 3"));
  CHECK(says(file.notes, "# were skipped: 1, the first being line 4"));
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

TEST_CASE("A file with 10,000 values of m is read whole") {
  std::string text = "d,m,trials,overlap\n";
  for (int m = 1; m <= 10'000; ++m) text += "100," + std::to_string(m) + ",8,0.5\n";
  const auto runs = parse_run_file(text).runs;
  REQUIRE(runs.size() == 10'000);
  CHECK(runs.back().m == 10'000);
  CHECK(runs.back().count == 8);
}

}  // namespace run_file_test
