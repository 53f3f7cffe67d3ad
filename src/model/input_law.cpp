#include <algorithm>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "model/model.hpp"
#include "syntax/parser.hpp"

namespace gegen::model {

InputLaw parse_input_law(std::string_view text) {
  using Kind = InputLaw::Kind;
  const std::vector<std::string> names{"gaussian", "sphere", "ball",
                                       "student",  "radius", "hypercube"};
  const auto colon = text.find(':');
  const std::string name = lower_case(trim(text.substr(0, colon)));
  const auto known = std::ranges::find(names, name);
  if (known == names.end())
    throw InputError(
        "unknown input law " + name + suggestion(name, names) +
        "; the laws are gaussian, sphere, ball, student:NU, radius:DENSITY and hypercube");
  InputLaw law{static_cast<Kind>(known - names.begin()), nullptr, name};
  const bool needs_parameter = law.kind == Kind::student || law.kind == Kind::radius;
  if (needs_parameter != (colon != std::string_view::npos))
    throw InputError("the input law " + name +
                     (needs_parameter
                          ? " needs a parameter, as in student:5 or radius:r^(d-1)*exp(-r)"
                          : " takes no parameter"));
  if (!needs_parameter) return law;
  const auto parameter = trim(text.substr(colon + 1));
  law.text += ":" + std::string(parameter);
  if (law.kind == Kind::radius) {
    law.parameter = syntax::parse(parameter, {.symbols = {"r", "d"}});
    return law;
  }
  law.parameter = syntax::parse(parameter, {});
  const std::string value = join(split(syntax::to_string(law.parameter), " "), "");
  if (read_real_number(value).value_or(0) <= 2)
    throw InputError("student:NU needs a number NU above 2, so that the index has a variance");
  return law;
}

}  // namespace gegen::model
