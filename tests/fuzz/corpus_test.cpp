#include <filesystem>

#include "catch.hpp"
#include "core/files.hpp"
#include "fuzz/properties.hpp"

TEST_CASE("The fuzzers' seeds and findings keep their properties") {
  using Check = void (*)(std::string_view);
  const auto [folder, check] =
      GENERATE(table<const char*, Check>({{"fuzz/model", gegen::fuzz::check_model},
                                          {"fuzz/options", gegen::fuzz::check_options},
                                          {"fuzz/spec", gegen::fuzz::check_spec},
                                          {"fuzz/run_file", gegen::fuzz::check_run_file}}));
  REQUIRE_FALSE(std::filesystem::is_empty(folder));
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    CAPTURE(file.path());
    CHECK_NOTHROW(check(gegen::read_file(file.path(), 1 << 20)));
  }
}
