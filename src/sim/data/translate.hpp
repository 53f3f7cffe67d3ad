#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/kernels/term.hpp"
#include "syntax/expression.hpp"

namespace gegen::sim {

/// What the names in an expression stand for, beyond pi and e.
struct Bindings {
  std::vector<Term> indices = {};
  std::map<std::string, Term> symbols = {};
};

[[nodiscard]] Term to_term(const syntax::Expr& expression, const Bindings& bindings);

/// sign * exp(log_size), for an expression such as r^(d-1) exp(-r) whose parts overflow.
struct SignedLog {
  Term sign;
  Term log_size;
};

[[nodiscard]] SignedLog to_signed_log(const syntax::Expr& expression, const Bindings& bindings);

}  // namespace gegen::sim
