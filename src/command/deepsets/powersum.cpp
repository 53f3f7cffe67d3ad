#include "command/commands.hpp"
#include "command/options.hpp"
#include "core/limits.hpp"
#include "gegen/errors.hpp"
#include "present/power_sums.hpp"

namespace gegen::command {
namespace {

Result run_powersum(const Request& request) {
  const std::int64_t n = request.integer("size", 1, limits::dimension);
  if (request.given("gram") == request.given("f"))
    throw InputError("give a polynomial or two, such as \"t1^4\" \"t2^2\", or else --gram WEIGHT");
  if (request.given("gram")) {
    const PowerSumGramRequest gram{
        static_cast<int>(request.integer("gram", 1, PowerSumGramRequest::largest_weight)), n};
    return present::present(gram, power_sum_gram(gram));
  }
  PowerSumRequest product{
      .f = request.text("f"), .n = n, .digits = read_digits(request, limits::digits)};
  if (request.given("g")) product.g = request.text("g");
  return present::present(product, power_sum(product));
}

}  // namespace

Command powersum_command() {
  constexpr auto positional = Option::Kind::positional;
  return {"powersum",
          "exact inner products of polynomials in power sums, for every N",
          "\"t3*t2^2*t1\" \"t4^2\" -N 7",
          {{.name = "f",
            .help = "a polynomial in p1, p2, … (normalised) and t1, t2, … (traces); i is √−1",
            .kind = positional,
            .takes = Takes::model},
           {.name = "g",
            .help = "another, which is conjugated (default: the same)",
            .kind = positional,
            .takes = Takes::model},
           {.name = "size",
            .help = "the size of the unitary matrix",
            .letter = 'N',
            .required = true,
            .called = "N",
            .takes = Takes::whole},
           {.name = "gram", .help = "give the Gram matrix of all products of this weight"},
           digits_option()},
          run_powersum};
}

}  // namespace gegen::command
