#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/expression.hpp"

/// The functions of the language. Letter case counts only in He, he, H, Q, Phi and S.
namespace gegen::syntax {

/// A function that is written in the language itself.
struct Shorthand {
  std::string_view names;  ///< One that a library defines in its own way begins "jax.", say.
  std::string_view parameters;
  std::string_view body;  ///< If there are no parameters, why the name is refused.
};

/// The library that a prefix such as "jax.nn" belongs to: jax, keras, torch, numpy, sympy, c or
/// js; "sp" or "nn" if it is only that; or nothing.
[[nodiscard]] std::string library_of(std::string_view prefix);

/// The library's own function of that name, or else the common one.
[[nodiscard]] const Shorthand* find_shorthand(std::string_view name, const std::string& library);
[[nodiscard]] std::optional<Op> find_operation(std::string_view name);
/// A family whose first argument is a degree.
[[nodiscard]] std::optional<Op> find_polynomial(std::string_view name);

/// The names of functions that the interpreter has to know, by what is special about them.
namespace special {
/// Of one list, or of several values.
inline constexpr std::string_view reductions =
    "sum prod product summation mean average min max amin amax argmin argmax any all and or xor "
    "reduce_sum reduce_prod reduce_mean reduce_min reduce_max";
/// Their last argument names a type.
inline constexpr std::string_view casts = "astype to type type_as cast";
/// Their arguments give a shape, which no value depends on.
inline constexpr std::string_view fillers = "zeros ones zeros_like ones_like empty empty_like";
inline constexpr std::string_view reshapers =
    "reshape view view_as expand_as expand_dims squeeze unsqueeze flatten ravel";
inline constexpr std::string_view others =
    "where ifelse piecewise select range arange len factorial stack hstack vstack column_stack "
    "concatenate cat minimum maximum fmin fmax array asarray tensor as_tensor floattensor constant "
    "glu vectorize symbols symbol";
}  // namespace special

[[nodiscard]] bool is_function(const std::string& name);

/// For a name that is none: any function that it misspells, and a list of the main ones.
[[nodiscard]] std::string advice_on_function(const std::string& name);

/// The name under which an operation is typed as a function.
[[nodiscard]] std::string_view function_name(Op op);

}  // namespace gegen::syntax
