#include "ask.hpp"

TEST_CASE("A missing argument says what was taken in its place") {
  CHECK_THROWS_WITH(gegen::run("curve", {{"algorithm", "abs(g)"}}),
                    containing("'abs(g)' was taken as the algorithm"));
}
