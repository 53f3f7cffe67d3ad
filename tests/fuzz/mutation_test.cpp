#include <filesystem>
#include <random>

#include "catch.hpp"
#include "core/files.hpp"
#include "fuzz/properties.hpp"

TEST_CASE("The readers survive random damage to the fuzzers' inputs") {
  using Check = void (*)(std::string_view);
  const auto [folder, check] = GENERATE(table<const char*, Check>(
      {{"fuzz/model", gegen::fuzz::check_parser}, {"fuzz/run_file", gegen::fuzz::check_run_file}}));
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string whole = gegen::read_file(file.path(), 1 << 20);
    std::mt19937 random(whole.size());
    for (int round = 0; round < 100; ++round) {
      std::string text = whole;
      const std::size_t from = random() % whole.size();
      const std::size_t length = random() % 6;
      const std::size_t to = random() % whole.size();
      text.replace(to, random() % 4, whole.substr(from, length));
      CAPTURE(text);
      CHECK_NOTHROW(check(text));
    }
  }
}
