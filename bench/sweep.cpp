// The CPU time of 100 rows, as one sweep or as single calls in one process, and then their results.
// Usage: bench_sweep rows|calls THREADS COMMAND MODEL PATH [OPTION VALUE]...

#include <fmt/format.h>

#include <ctime>
#include <string>
#include <vector>

#include "gegen/gegen.hpp"

int main(int count, char** typed) {
  const std::vector<std::string> words(typed + 1, typed + count);
  constexpr int rows = 100;
  const std::string& command = words.at(2);
  const std::string& path = words.at(4);
  gegen::Arguments arguments{{"threads", words.at(1)}, {"model", words.at(3)}};
  for (std::size_t i = 5; i + 1 < words.size(); i += 2) arguments[words[i]] = words[i + 1];
  std::string results;
  const auto keep = [&](const gegen::Node& value) {
    results += " " + std::get<gegen::Value>(value.content()).decimal();
  };
  const std::clock_t start = std::clock();
  if (words[0] == "rows") {
    arguments["set"] = fmt::format("sigma=1/50:{}/50:1/50", rows);
    const gegen::Result sweep = gegen::run(command, arguments);
    for (int i = 0; i < rows; ++i) keep(sweep.data.at(fmt::format("sweep.{}.{}", i, path)));
  } else {
    for (int i = 1; i <= rows; ++i) {
      arguments["set"] = fmt::format("sigma={}", i / 50.0);
      keep(gegen::run(command, arguments).data.at(path));
    }
  }
  fmt::print("{}{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, results);
}
