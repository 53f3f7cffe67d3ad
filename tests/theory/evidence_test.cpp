#include "catch.hpp"
#include "theory/equivariant/leap.hpp"

namespace {

/// Each direction is found at order 2. It states every proof but that of one finding.
class ForgetfulGroup final : public gegen::theory::Stabiliser {
 public:
  ForgetfulGroup(int hidden, std::pair<int, int> forgotten)
      : hidden_(hidden), forgotten_(std::move(forgotten)) {}

  [[nodiscard]] int hidden() const override { return hidden_; }
  [[nodiscard]] std::optional<int> last_degree() const override { return 2; }
  [[nodiscard]] int last_order() const override { return 2; }
  [[nodiscard]] gegen::numeric::Integer dimension(int /*degree*/) const override { return 1; }
  [[nodiscard]] gegen::numeric::Integer rank(int /*degree*/) const override { return 1; }
  [[nodiscard]] gegen::theory::GammaNorms gamma(int /*degree*/, int /*digits*/,
                                                gegen::Budget& /*budget*/) override {
    return {};
  }
  [[nodiscard]] gegen::theory::Finding step(const std::vector<gegen::theory::Probe>& probes,
                                            gegen::Budget& /*budget*/) override {
    gegen::theory::Finding finding;
    if (probes[0].order() == 2)
      finding.step = {
          probes, {}, {hidden_}, std::make_shared<ForgetfulGroup>(hidden_ - 1, forgotten_)};
    if (std::pair(hidden_, probes[0].order()) != forgotten_)
      finding.evidence = gegen::theory::Evidence::proved("construction");
    return finding;
  }

 private:
  int hidden_;
  std::pair<int, int> forgotten_;  ///< The directions left, and the order.
};

gegen::Grade grade_without(std::pair<int, int> forgotten) {
  auto budget = gegen::Budget::of(gegen::work::glance);
  const auto chain = asymptotic_chain(std::make_shared<ForgetfulGroup>(2, forgotten),
                                      gegen::theory::Cost::samples, budget);
  CHECK(chain.leap() == 2);
  return chain.evidence.grade();
}

}  // namespace

TEST_CASE("A chain is proved only if every finding states its proof, the empty ones too") {
  CHECK(grade_without({0, 0}) == gegen::Grade::certified);
  for (const int hidden : {1, 2})
    for (const int order : {1, 2}) CHECK(grade_without({hidden, order}) == gegen::Grade::estimated);
}
