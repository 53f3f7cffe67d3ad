#include "command/deepsets/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "calculus/exact_value.hpp"
#include "core/text.hpp"
#include "syntax/parser.hpp"

namespace gegen::command {
namespace {

using numeric::Ball;

constexpr int last_link_degree = 40;

syntax::Expr read_function(const std::string& text, const std::vector<std::string>& symbols) {
  syntax::Expr f = syntax::parse(text, {.indices = true, .symbols = symbols});
  if (count_indices(f) != 1)
    throw InputError("'" + text + "' must be a function of one variable, z");
  return f;
}

}  // namespace

Ball DeepSetsLink::alpha(int j) const {
  return taylor.coefficients[j] *
         sqrt(Ball(numeric::factorial(j), taylor.coefficients[j].precision()));
}

std::map<int, Ball> DeepSetsLink::weights() const {
  std::map<int, Ball> all;
  for (const int j : taylor.degrees()) all[j] = j * square(alpha(j));
  return all;
}

std::vector<Ball> DeepSetsSetup::scales(int count, long precision) const {
  std::vector<Ball> all;
  const auto c =
      activation ? theory::taylor_at_zero(activation, count, precision, "activation").coefficients
                 : all;
  for (long k = 1; k <= count; ++k)
    all.push_back(activation ? c[k] * sqrt(Ball(k, precision))
                             : pow(Ball(n - 1, precision) / n, k));
  return all;
}

model::DeepSetsInstance DeepSetsSetup::instance(std::uint64_t seed) const {
  model::DeepSetsInstance drawn = model::draw_instance(n, width, seed);
  if (!turns.empty()) drawn.turns = turns;
  if (!teacher.empty()) drawn.teacher = teacher;
  return drawn;
}

Option link_option() {
  return {.name = "link",
          .help = "the teacher's link, analytic in z",
          .fallback = "z^3/sqrt(18) + z^4/sqrt(72) + z^5/sqrt(360)"};
}

std::vector<Option> with_setup_options(std::vector<Option> more) {
  more.insert(
      more.begin(),
      {link_option(),
       {.name = "activation",
        .help = "experiment (section 5), arctan (Corollary 4.7), or a formula in z and N",
        .fallback = "experiment"},
       {.name = "size",
        .help = "the size of a set",
        .letter = 'N',
        .fallback = "25",
        .called = "N"},
       {.name = "width", .help = "the number of frozen weights (default 4N)", .letter = 'M'},
       {.name = "rows", .help = "the rows of A that are kept (default 3M/2, and at least 6N)"},
       {.name = "weights", .help = "the angles of the frozen weights, in turns: 0.1,0.35,…"},
       {.name = "teacher", .help = "h*, up to a factor: \"1, 2*i\""},
       {.name = "seed", .help = "for what is not given", .fallback = "0"}});
  return more;
}

DeepSetsLink read_link(const Request& request, int digits, Result& result) {
  const syntax::Expr formula = read_function(request.text("link"), {});
  const auto taylor =
      theory::taylor_at_zero(formula, last_link_degree, numeric::bits_for(digits) + 256, "link");
  if (!taylor.is_polynomial)
    result.notes.push_back(fmt::format("The link is cut off after degree {}.", last_link_degree));
  return {formula, taylor, taylor.degrees()[0]};
}

DeepSetsSetup read_setup(const Request& request, int n) {
  DeepSetsSetup setup{
      n,  request.given("width") ? static_cast<int>(request.integer("width", 1, 1000)) : 4 * n,
      0,  {},
      {}, {}};
  if (request.given("weights")) {
    setup.turns = request.reals("weights", 0, 1);
    if (request.given("width") && std::ssize(setup.turns) != setup.width)
      throw InputError("-M must be the number of --weights");
    std::set<double> distinct;
    for (const double turn : setup.turns) distinct.insert(std::fmod(turn, 1));
    if (distinct.size() < setup.turns.size() || distinct.size() > 1000)
      throw InputError("the weights must be distinct, and are limited to 1000");
    setup.width = static_cast<int>(setup.turns.size());
  }
  setup.rows = request.given("rows") ? static_cast<int>(request.integer("rows", 1, 2000))
                                     : std::max(6 * n, 3 * setup.width / 2);
  const std::string name = request.text("activation");
  if (name != "experiment")
    setup.activation = substitute(
        read_function(name == "arctan" ? "atan((1 - 1/sqrt(N))*z)*(1 + (1 - 1/sqrt(N))*z)" : name,
                      {"N"}),
        "N", syntax::number(n));
  if (request.given("teacher")) {
    setup.teacher = read_complex_list(request, "teacher");
    auto h = Eigen::Map<Eigen::VectorXcd>(setup.teacher.data(), std::ssize(setup.teacher));
    if (h.stableNorm() == 0) throw InputError("the teacher must not be zero");
    h.stableNormalize();
  }
  if (std::ssize(setup.instance(0).teacher) > setup.rows)
    throw InputError("--rows must cover the teacher's power sums");
  return setup;
}

numeric::Exact read_exact(const Request& request, const std::string& name) {
  return calculus::exact_value(read_constant(request, name)).value();
}

std::vector<model::Complex> read_complex_list(const Request& request, const std::string& name) {
  std::vector<model::Complex> entries;
  for (const auto& item : split(request.text(name), ",")) {
    const auto value =
        calculus::exact_value(syntax::parse(item, {.symbols = {"i"}}), {{"i", numeric::Exact::i()}})
            .value();
    entries.emplace_back(value.real(80).to_double(),
                         (value / numeric::Exact::i()).real(80).to_double());
    if (!value.real(64).is_finite() || !(std::abs(entries.back()) < 1e100))
      throw InputError("--" + name + " has an entry that is undefined or too large: " + item);
  }
  return entries;
}

theory::FlowStart start_from(int s, double delta, model::Complex m) {
  using numeric::Rational;
  // Rounding must not take the start out of the range of A.
  const Rational gap(std::clamp(delta, 0.0, 1 - 1e-15));
  const Rational r(std::abs(m));
  return {s, gap, r, Rational(std::cos(s * std::arg(m))),
          std::max<Rational>(1 - r * r, gap * r * r / (1 - gap))};
}

}  // namespace gegen::command
