#include "ask.hpp"

TEST_CASE("The typed basis in three dimensions is Legendre's") {
  CHECK(gegen::basis_dimension({.d = 3, .degree = 7}).dimension.value.value().exact() == "15");
  // Q_4 = 3 P_4, and P_4(1/2) = −37/128.
  const auto q = gegen::basis_gegenbauer({.d = 3, .degree = 4, .at = "1/2"});
  CHECK(q.value.value().value.value().exact() == "-111/128");
  CHECK(q.coefficients.back().power == 0);
  // He_2(rt) = r²t² − 1 has the mean r²/3 − 1.
  const auto c = gegen::basis_hermite({.d = 3, .order = 2, .degree = 0, .radius = "3"});
  CHECK(c.value.value().value.value().exact() == "2");
  // H_1(z) = √3 z.
  CHECK(gegen::basis_tensor({.d = 3, .degree = 1}).norm2.value.value().exact() == "3");
  // m_1(λ) = 1 − λ²/3 up to λ = 1.
  const auto m = gegen::basis_smoothing({.d = 3, .degree = 1, .lambda = "1/2"});
  CHECK(m.value.value().value.value().exact() == "11/12");
}

TEST_CASE("The typed basis gives formulas without a dimension, and checks its fields") {
  const auto n = gegen::basis_dimension({.degree = 1}).dimension;
  CHECK_FALSE(n.value);
  CHECK(n.formula.value().text == "d");
  CHECK_THROWS_AS(gegen::basis_tensor({.d = 1}), gegen::InputError);
  CHECK_THROWS_AS(gegen::basis_gegenbauer({.degree = -1}), gegen::InputError);
  CHECK_THROWS_AS(gegen::basis_hermite({.order = 201}), gegen::InputError);
  CHECK_THROWS_AS(gegen::basis_smoothing({.d = 5, .digits = 0}), gegen::InputError);
}
