#include "present/planted.hpp"

#include <fmt/format.h>

#include "calculus/exact_value.hpp"
#include "command/commands.hpp"
#include "command/options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/parser.hpp"

namespace gegen::command {
namespace {

/// Papers give k and m as formulas in n.
std::int64_t size_from_formula(const std::string& name, const std::string& text, std::int64_t n) {
  syntax::Expr formula = syntax::parse(text, {.symbols = {"d", "n"}});
  for (const char* symbol : {"d", "n"}) formula = substitute(formula, symbol, syntax::number(n));
  const auto value = calculus::exact_value(formula);
  const auto rational = value ? value->rational() : std::nullopt;
  const auto whole = rational ? read_whole_number(rational->get_str()) : std::nullopt;
  if (!whole)
    throw InputError(
        fmt::format("{} must be a whole number up to 1e18, and '{}' is none at n = {}; floor(…) or "
                    "round(…) makes it whole",
                    name, text.substr(0, 60), n));
  return *whole;
}

Result run_planted(const Request& request) {
  const auto size = [&](const std::string& name, std::int64_t least,
                        std::int64_t most) -> std::optional<std::int64_t> {
    if (!request.given(name)) return std::nullopt;
    if (read_real_number(request.text(name))) return request.integer(name, least, most);
    return size_from_formula(name, request.text(name), read_dimension(request));
  };
  const PlantedRequest typed{
      .kind = read_planted_kind(request.text("kind")),
      .d = read_dimension(request),
      .degree = static_cast<int>(request.integer("degree", 1, limits::planted_degree)),
      .strength = text_if_given(request, "strength"),
      .k = size("k", 1, limits::dimension),
      .m = size("m", 1, limits::dimension),
      .order = size("order", 2, limits::planted_order),
      .symmetric = request.flag("symmetric"),
      .p = text_if_given(request, "p"),
      .q = text_if_given(request, "q"),
      .digits = read_digits(request, limits::digits)};
  return present::present(typed, planted(typed));
}

}  // namespace

Command planted_command() {
  Option dimension = dimension_option(true);
  dimension.help = "n: the length of the spike, or the number of rows or vertices";
  return {"planted",
          "low-degree norms and thresholds of spiked matrices and tensors, and of planted sets",
          "tensor -d 1e4 --order 3 --strength \"d^(3/4)/4\" --degree 16",
          {{.name = "kind",
            .help = "wigner, wishart, tensor, submatrix, clique or subgraph",
            .kind = Option::Kind::positional,
            .required = true},
           dimension,
           {.name = "degree",
            .help = "the last degree of the polynomials, in total over the entries of the data",
            .required = true,
            .takes = Takes::whole},
           {.name = "strength",
            .help = "λ, or β for wishart; a formula may use d or n, k and m",
            .takes = Takes::constant},
           {.name = "k",
            .help = "the size of the planted set, or the entries of a sparse spike (sparse PCA)",
            .letter = 'k',
            .takes = Takes::whole},
           {.name = "m",
            .help = "wishart: the number of samples",
            .letter = 'm',
            .takes = Takes::whole},
           {.name = "order", .help = "tensor: its number of indices", .takes = Takes::whole},
           {.name = "symmetric",
            .help = "submatrix: the planted rows and columns are the same set",
            .kind = Option::Kind::flag},
           {.name = "p",
            .help = "subgraph: the chance of an edge within the planted set",
            .letter = 'p',
            .takes = Takes::constant},
           {.name = "q",
            .help = "subgraph, clique: the chance of any other edge; for a clique 1/2 by default",
            .letter = 'q',
            .takes = Takes::constant},
           digits_option()},
          run_planted};
}

}  // namespace gegen::command
