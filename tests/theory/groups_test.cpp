#include <bit>
#include <map>
#include <numeric>

#include "ask.hpp"

namespace {

/// The link in a, b and c, with three orthonormal forms in g1, g2 and g3 put in their place. The
/// rotation of a whole quaternion is rational.
std::string rotated(const std::string& link, unsigned seed) {
  std::mt19937 random(seed);
  std::array<int, 4> q{};
  for (int& entry : q) entry = static_cast<int>(random() % 4) + 1;
  const auto [w, x, y, z] = q;
  const std::array<std::array<int, 3>, 3> rows{
      {{w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)},
       {2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)},
       {2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z}}};
  std::string text;
  for (const char c : link) {
    if (c < 'A' || c > 'C') {
      text += c;
      continue;
    }
    const auto& row = rows.at(c - 'A');
    text += seed == 0 ? fmt::format("g{}", c - 'A' + 1)
                      : fmt::format("(({}*g1 + {}*g2 + {}*g3)/{})", row[0], row[1], row[2],
                                    w * w + x * x + y * y + z * z);
  }
  return text;
}

std::vector<double> chain_of(const gegen::Node& leap, const std::string& name) {
  auto numbers = column(leap, name, "order");
  for (const double count : column(leap, name, "directions")) numbers.push_back(count);
  return numbers;
}

constexpr int cube_size = 6;
constexpr unsigned corners = 1U << cube_size;

unsigned permuted(unsigned corner, const std::array<int, cube_size>& order) {
  unsigned image = 0;
  for (int i = 0; i < cube_size; ++i) image |= (corner >> i & 1U) << order.at(i);
  return image;
}

void check_invariance(const std::string& link) {
  CAPTURE(link);
  const auto plain = ask("leap", {{"model", rotated(link, 0)}});
  const auto turned = ask("leap", {{"model", rotated(link, static_cast<unsigned>(link.size()))}});
  CHECK(turned.at("directions").number() == plain.at("directions").number());
  for (const char* chain : {"sample_chain", "runtime_chain", "information_chain"})
    CHECK(chain_of(turned, chain) == chain_of(plain, chain));
  const auto relabelled = ask("leap", {{"model", "atan(1 - " + rotated(link, 0) + ")"}});
  CHECK(chain_of(relabelled, "sample_chain") == chain_of(plain, "sample_chain"));
}

}  // namespace

TEST_CASE("Rotating a link, or relabelling y, changes no chain") {
  check_invariance(GENERATE("A + A*B + He(3, C)", "sign(A*B)"));
}

TEST_CASE("The same holds where it takes many samples", "[slow]") {
  check_invariance(GENERATE("A*B*C", "He(2, A) + He(4, B)", "A^2 + sign(A*B*C)"));
}

TEST_CASE("Renaming the coordinates of the hypercube changes no leap") {
  std::mt19937 random(GENERATE(range(0U, 8U)));
  std::array<int, 7> names{};
  std::iota(names.begin(), names.end(), 1);
  std::shuffle(names.begin(), names.end(), random);
  std::string first = "0";
  std::string second = "0";
  for (int term = 1; term <= 4; ++term) {
    first += fmt::format(" + {}", term), second += fmt::format(" + {}", term);
    for (unsigned i = 0, set = random() % 127 + 1; i < names.size(); ++i)
      if ((set >> i & 1U) != 0)
        first += fmt::format("*x{}", i + 1), second += fmt::format("*x{}", names.at(i));
  }
  CAPTURE(first, second);
  const auto a = ask("leap", {{"model", first}, {"input", "hypercube"}});
  const auto b = ask("leap", {{"model", second}, {"input", "hypercube"}});
  for (const char* chain : {"sq_chain", "csq_chain"})
    CHECK(chain_of(a, chain) == chain_of(b, chain));
  CHECK(a.at("sq_leap").number() <= a.at("csq_leap").number());
  CHECK(a.at("sq_leap").number() <= a.at("sq_cover").number());
}

TEST_CASE("One index is a special case of alignment and leap") {
  const std::string model =
      GENERATE("tanh(g) + 0.5*noise", "hard(3)", "g^2*exp(-g^2) + 0.05*noise");
  const auto single = ask("predict", {{"model", model}, {"d", "50"}});
  const auto aligned = ask("align", {{"model", model}, {"d", "50"}});
  CHECK(aligned.at("samples").number() ==
        Approx(single.at("sample_optimal.samples").number()).epsilon(1e-9));
  CHECK(aligned.at("runtime").number() ==
        Approx(single.at("runtime_optimal.runtime").number()).epsilon(1e-9));
  CHECK(ask("leap", {{"model", model}}).at("generative_leap").number() ==
        single.at("generative_exponent").number());
}

TEST_CASE("Labels that double cannot tell apart widen the error, or give no value") {
  // Given g2, each label gives g1, and so the trace is E Q_1² = 1.
  const auto trace = [](const std::string& model) {
    const auto result =
        gegen::run("align", {{"model", model}, {"d", "7"}, {"given", "g2"}, {"max-degree", "1"}});
    return list_at(result.data, "irreps").at(0).at("trace");
  };
  for (const char* model : {"g2 + tanh(20*g1)", "g2*erf(5*g1)"}) {
    const auto value = std::get<gegen::Value>(trace(model).content());
    CAPTURE(model, value.decimal(), value.error());
    CHECK(std::abs(std::stod(value.decimal()) - 1) < std::stod(value.error()));
    CHECK(std::stod(value.error()) < 0.2);
  }
  CHECK_FALSE(std::holds_alternative<gegen::Value>(trace("g2 + 1e-20*g1").content()));
  // A tie that is true costs no digit, though the formula hides it. In the 6 dimensions that
  // are left, E|Z| = 16/(15π).
  const auto tied = std::get<gegen::Value>(trace("sin(g2)*g1/abs(g1)").content());
  CHECK(std::stod(tied.decimal()) == Approx(6 * std::pow(16 / (15 * M_PI), 2)).epsilon(1e-4));
  CHECK(std::stod(tied.error()) < 1e-4);
}

TEST_CASE("A rare regime of what is known gets its share of Γ") {
  // Where the label gives g2, the trace is 1. Elsewhere it is even in g2, and has no degree 1.
  const auto [model, probability] = GENERATE(table<const char*, double>(
      {{"where(g1 > 3, g2, g2^2)", std::erfc(3 / M_SQRT2) / 2},
       {"where(abs(g1) < 0.001, g2, g2^2)", std::erf(0.001 / M_SQRT2)},
       {"where(abs(g1 - 1) < 1e-6, g2, g2^2)", 2e-6 * std::exp(-0.5) / std::sqrt(2 * M_PI)}}));
  const auto result =
      gegen::run("align", {{"model", model}, {"d", "10"}, {"given", "g1"}, {"max-degree", "1"}});
  const gegen::Value& trace = value_at(list_at(result.data, "irreps").at(0), "trace");
  CAPTURE(model, trace.decimal(), trace.error());
  CHECK(std::abs(std::stod(trace.decimal()) - probability) < std::stod(trace.error()));
  CHECK(std::stod(trace.error()) < 5e-4);
}

TEST_CASE("A switch in r need not be defined where the law has no mass") {
  const auto trace = [](const std::string& condition) {
    const auto result = gegen::run("align", {{"model", "g1*g2*(" + condition + ")"},
                                             {"d", "5"},
                                             {"input", "radius:(r > 1.5)*exp(-r)"},
                                             {"max-degree", "2"}});
    return value_at(list_at(result.data, "irreps").at(1), "trace");
  };
  const gegen::Value plain = trace("r > 2");
  CHECK(std::abs(std::stod(trace("log(r - 1) > 0").decimal()) - std::stod(plain.decimal())) <
        std::stod(plain.error()));
}

TEST_CASE("A step that lives on a rare regime is found") {
  const auto result = gegen::leap({.model = {"g1 + relu(g1 - 2)*g2^2"}});
  CHECK(result.samples.leap == 2);
  CHECK(result.correlation.leap == 2);
  const gegen::Value threshold = result.samples.steps.at(1).threshold.value();
  CHECK(std::abs(std::stod(threshold.decimal()) - 1 / std::erfc(M_SQRT2)) <
        std::stod(threshold.error()));
}

TEST_CASE("A threshold allows for labels that saturate") {
  // Given g2 the label gives |g1|, so the threshold is 1/E(g² − 1)².
  const auto result = gegen::leap({.model = {"g2 + tanh(3*g1^2)"}});
  const gegen::Value threshold = result.samples.steps.at(1).threshold.value();
  CHECK(std::abs(std::stod(threshold.decimal()) - 0.5) < std::stod(threshold.error()));
}

TEST_CASE("The irreducibles of S_6 carry the likelihood ratio, by brute force over the group") {
  using Link = int (*)(const std::array<int, cube_size>&);
  const auto [model, link] = GENERATE(table<const char*, Link>(
      {{"x1*x2 + x3", [](const auto& x) { return x[0] * x[1] + x[2]; }},
       {"x1 + 2*x1*x2*x3*x4", [](const auto& x) { return x[0] + 2 * x[0] * x[1] * x[2] * x[3]; }},
       {"max(x1, x2)*x3", [](const auto& x) { return std::max(x[0], x[1]) * x[2]; }}}));
  std::array<int, corners> label{};
  std::map<std::pair<int, int>, double> count;  // by the label and the number of −1s
  std::map<int, double> orbit;
  for (unsigned corner = 0; corner < corners; ++corner) {
    std::array<int, cube_size> x{};
    for (int i = 0; i < cube_size; ++i) x.at(i) = (corner >> i & 1U) != 0 ? -1 : 1;
    ++count[{label.at(corner) = link(x), std::popcount(corner)}];
    ++orbit[std::popcount(corner)];
  }
  // K(g) = ⟨L∘g, L⟩ − 1 = Σ tr ρ(g) Γ_ρ, so tr Γ_ρ = n_ρ E K(g) χ_ρ(g), and E K² = Σ ‖Γ_ρ‖²/n_ρ.
  std::vector<double> traces(3);
  double mean_square = 0;
  std::array<int, cube_size> order{0, 1, 2, 3, 4, 5};
  do {
    double kernel = -1;
    std::array<double, cube_size + 1> fixed_sets{};
    for (unsigned corner = 0; corner < corners; ++corner) {
      const int size = std::popcount(corner);
      if (label.at(corner) == label.at(permuted(corner, order)))
        kernel += orbit[size] / count[{label.at(corner), size}] / corners;
      if (permuted(corner, order) == corner) ++fixed_sets.at(size);
    }
    for (int j = 1; j <= 3; ++j)
      traces[j - 1] +=
          (orbit[j] - orbit[j - 1]) * kernel * (fixed_sets.at(j) - fixed_sets.at(j - 1)) / 720;
    mean_square += kernel * kernel / 720;
  } while (std::next_permutation(order.begin(), order.end()));

  const auto data = ask("align", {{"model", model}, {"input", "hypercube"}, {"d", "6"}});
  CAPTURE(model, traces);
  CHECK(agree(column(data, "irreps", "trace"), traces, 1e-9));
  double sum = 0;
  for (const auto& irrep : list_at(data, "irreps"))
    sum += std::pow(irrep.at("frobenius").number(), 2) / irrep.at("dimension").number();
  CHECK(sum == Approx(mean_square).epsilon(1e-9));
}
