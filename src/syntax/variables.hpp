#pragma once

#include <cstdint>
#include <optional>

#include "syntax/parser.hpp"

/// Which name is the variable, and whether its subscripts count from 0, shows only at the end of a
/// text. Until then a free name is a symbol with a mark.
namespace gegen::syntax {

struct FreeName {
  enum class Role {
    unknown,   ///< The variable if there is no other, and else a parameter without a value.
    variable,  ///< g, z or x, or the argument of a function.
    field,     ///< Never the variable, as self.beta.
  };
  std::string stem;
  Role role = Role::unknown;
  std::optional<std::int64_t> subscript = {};
  bool is_in_brackets = false;  ///< z[1], and not z1.
  int column = 0;
  std::string spelling = {};  ///< As parameters, a_1 and a1 differ.
};

class FreeNames {
 public:
  FreeNames(std::string_view source, const Vocabulary& vocabulary)
      : source_(source), vocabulary_(vocabulary) {}

  [[nodiscard]] Expr mark(FreeName name);
  /// Null unless the expression is a mark.
  [[nodiscard]] const FreeName* behind(const Expr& expression) const;
  /// A slice, say, shows that subscripts count from 0.
  void count_from_zero() { counts_from_zero_ = true; }

  /// Throws InputError if the expression has a name that lacks a value.
  void require_values(const Expr& expression) const;
  /// The expression with indices for its marks. Throws InputError.
  [[nodiscard]] Expr resolved(const Expr& expression) const;

 private:
  [[noreturn]] void fail_unknown(const FreeName& name) const;

  std::string_view source_;
  const Vocabulary& vocabulary_;
  std::vector<FreeName> names_;
  bool counts_from_zero_ = false;
};

}  // namespace gegen::syntax
