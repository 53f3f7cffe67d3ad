#pragma once

#include <string_view>
#include <vector>

#include "model/model.hpp"

/// Reads a label of the form h(location + scale × noise), for one source of noise on the line.
namespace gegen::model {

/// Whether it is a call of normal, laplace, uniform or student.
[[nodiscard]] bool is_noise_law(const syntax::Expression& part);

/// Throws InputError unless the call has so many arguments.
void expect_arguments(std::string_view source, const syntax::Expr& call, std::size_t count);

/// Returns the expression. Throws InputError if something in it is random.
[[nodiscard]] syntax::Expr without_randomness(std::string_view source,
                                              const syntax::Expr& expression);

/// The component, without its weight; one without noise if the label has none. The scale that a
/// law's arguments give is added to `scales`. Throws InputError for a label of another form.
[[nodiscard]] Component read_noisy_label(std::string_view source, const syntax::Expr& label,
                                         std::vector<TypedScale>& scales);

}  // namespace gegen::model
