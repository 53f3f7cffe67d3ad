#include "verify/run_file.hpp"

#include "catch.hpp"

using gegen::verify::parse_run_file;

TEST_CASE("Run files as people save them read as a clean one") {
  const std::string text =
      GENERATE("d,m,overlap2\n100,1000,0.25\n200,3000,0.5625\n",
               "d;m;overlap2\r\n100;1000;0,25\r\n200;3000;0,5625",
               "\xEF\xBB\xBF D \t N \t Overlap \n100\t1e3\t-0.5\n200\t3000.0\t0.75\n",
               "Spectral runs, March\n\nd,n,overlap\n100,1000,0.5\n,,\n\n200,3000,0.75\n",
               ",d,m,seed,overlap2,comment\n0,100,1000,7,0.25,\"a, b\"\n1,200,3000,8,0.5625,\n",
               "d,m,overlap2\n100,1000,\"0,25\"\n200,3000,\"0,5625\"\n",
               "# d m overlap\n1.0e+02 1.0e+03 5.0e-01\n2.0e+02 3.0e+03 7.5e-01\n",
               "d,m,overlap2\r100,1000,0.25\rd,m,overlap2\r200,3000,0.5625\r");
  CAPTURE(text);
  CHECK(parse_run_file(text).runs ==
        std::vector<gegen::verify::Run>{{100, 1000, 0.25}, {200, 3000, 0.5625}});
}

TEST_CASE("A bad cell or an ambiguous file is refused with its line and cause") {
  const auto [text, line, cause] = GENERATE(table<const char*, const char*, const char*>({
      {"d,m,overlap\n100,1000,0.5\n100,2000,nan\n", "line 3", "not a finite number"},
      {"d,m,overlap\n100,,0.5\n", "line 2", "m is missing"},
      {"d,m,overlap\n100,1000,0,5\n", "line 2", "decimal commas"},
      {"d;m;overlap\n100;1.000;0,5\n", "line 2", "ambiguous"},
      {"d,m,overlap2\n100,1000,1.5\n", "line 2", "between 0 and 1"},
      {"d,m,overlap\n100.5,1000,0.5\n", "line 2", "whole number"},
      {"d,m,n,overlap\n100,1000,5,0.5\n", "line 1", "m and n"},
      {"d,m,loss\n100,1000,0.5\n", "line 1", "no column overlap"},
      {"d,m,overlap\n100,1000,\"0.5\n", "line 2", "never closed"},
      {"# schema: 2\nd,m,overlap\n100,1000,0.5\n", "line 1", "schema 1"},
  }));
  const std::string message = refusal([text = text] { return parse_run_file(text); });
  CAPTURE(text, message);
  CHECK((mentions(message, line) && mentions(message, cause)));
}
