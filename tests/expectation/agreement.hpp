#pragma once

#include "ask.hpp"

/// Two spectra overlap at each degree, and each value has its digits or lies below `small`.
inline void check_agreement(const std::vector<gegen::Quantity>& a,
                            const std::vector<gegen::Quantity>& b, int digits, double small) {
  REQUIRE(a.size() == b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    CAPTURE(i, a[i].ball().to_double(), b[i].ball().to_double());
    CHECK(a[i].ball().overlaps(b[i].ball()));
    for (const gegen::numeric::Ball& ball : {a[i].ball(), b[i].ball()})
      CHECK((has_digits(ball, digits) || abs(ball) < small));
  }
}
