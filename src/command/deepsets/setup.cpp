#include "command/deepsets/setup.hpp"

#include <fmt/format.h>

#include "command/sweep/lists.hpp"
#include "core/text.hpp"

namespace gegen::command {
namespace {

/// A number that Request accepts, in the model language.
std::string as_constant(const std::string& number) { return join(split(number, "_"), ""); }

}  // namespace

Option link_option() {
  return {.name = "link",
          .help = "the teacher's link, analytic in z",
          .fallback = deepsets_default_link,
          .takes = Takes::formula};
}

std::vector<Option> with_setup_options(Takes size, std::vector<Option> more) {
  more.insert(
      more.begin(),
      {link_option(),
       {.name = "activation",
        .help = "experiment (section 5), arctan (Corollary 4.7), or a formula in z and N",
        .fallback = "experiment",
        .takes = Takes::formula,
        .words = {"experiment", "arctan"}},
       {.name = "size",
        .help = "the size of a set",
        .letter = 'N',
        .fallback = "25",
        .called = "N",
        .takes = size},
       {.name = "width",
        .help = "the number of frozen weights (default 4N)",
        .letter = 'M',
        .takes = Takes::whole},
       {.name = "rows",
        .help = "the rows of A that are kept (default 3M/2, and at least 6N)",
        .takes = Takes::whole},
       {.name = "weights", .help = "the angles of the frozen weights, in turns: 0.1,0.35,…"},
       {.name = "teacher", .help = "h*, up to a factor: \"1, 2*i\"", .takes = Takes::vector},
       {.name = "seed", .help = "for what is not given", .fallback = "0", .takes = Takes::whole}});
  return more;
}

DeepSetsSpec read_deepsets_spec(const Request& request) {
  DeepSetsSpec spec{.link = request.text("link"),
                    .activation = request.text("activation"),
                    .seed = request.integer("seed", 0, std::int64_t{1} << 53)};
  if (request.given("width")) spec.width = request.integer("width", 1, 1000);
  if (request.given("rows")) spec.rows = request.integer("rows", 1, 2000);
  if (request.given("teacher")) spec.teacher = split_formulas(request.text("teacher"));
  if (!request.given("weights")) return spec;
  (void)request.reals("weights", 0, 1);
  // A single number keeps its text, so that 1/3 stays exact. A range gives short decimals.
  for (const std::string& item : split(request.text("weights"), ",")) {
    if (read_real_number(item)) {
      spec.weights.push_back(as_constant(item));
      continue;
    }
    for (const double turn : Request({{"range"}}, {{"range", item}}).reals("range", 0, 1))
      spec.weights.push_back(fmt::format("{}", turn));
  }
  return spec;
}

std::string read_exact_number(const Request& request, const std::string& name, double least,
                              double most) {
  const std::string text = request.text(name);
  const std::string number = evaluated(text);
  (void)Request({{name}}, {{name, number}}).real(name, least, most);
  return number == text ? as_constant(text) : text;
}

}  // namespace gegen::command
