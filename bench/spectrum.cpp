// bench_spectrum MODEL D REPEATS: degrees 1 to 8 to 10 digits, from the text of the model, in one
// process. It prints the CPU seconds of one call, then the values.

#include "theory/single_index/spectrum.hpp"

#include <fmt/format.h>

#include <ctime>
#include <string>

int main(int count, char** words) {
  using namespace gegen;
  if (count != 4) return 2;
  const int repeats = std::stoi(words[3]);
  std::vector<Quantity> values;
  const std::clock_t start = std::clock();
  for (int i = 0; i < repeats; ++i) {
    Budget budget = Budget::of(work::answer);
    values = theory::spectrum(model::parse_model(words[1], {}, true), std::stoll(words[2]),
                              theory::degrees_from(1, 8), 10, budget);
  }
  fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / repeats);
  for (const auto& value : values) fmt::print("{}\n", value.value(10).value_or(Value()).decimal());
}
