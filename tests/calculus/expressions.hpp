#pragma once

#include <string>

#include "calculus/program.hpp"
#include "catch.hpp"
#include "dice.hpp"
#include "syntax/parser.hpp"

namespace gegen::calculus {

inline Expr parsed(const std::string& text) { return syntax::parse(text, {.indices = true}); }

/// The reference of these tests. Not finite where f is undefined.
inline Ball value_at(const Expr& f, const Ball& g, long precision = 512) {
  return Evaluator<Ball>(Program({f}, {precision}))(Ball(g, precision));
}

enum class Language { analytic, closed_form, whole };

/// A random function of g that is defined almost everywhere, unless a divisor vanishes on a
/// stretch. In a pattern, # is a new part, @ is the same part each time, and $ is a constant.
inline std::string random_text(Dice& dice, int depth, Language language = Language::whole) {
  const auto constant = [&] {
    return language == Language::closed_form ? dice.one_of({"1", "2", "0.5", "(1/3)", "(-1.5)"})
                                             : dice.one_of({"1", "2", "3", "0.5", "0.1", "(1/3)",
                                                            "(-1.5)", "pi", "sqrt(2)", "40"});
  };
  std::string pattern;
  if (depth == 0) {
    pattern = dice.one_of({"g", "g", "g", "$", "g-$", "$*g", "g^2"});
  } else if (dice.below(5) < 2) {
    pattern = dice.one_of({"#+#", "#-#", "#*#", "$*#", "-#"});
  } else if (language == Language::closed_form) {
    pattern = dice.one_of({"#*abs(g-$)", "#*(g>$)", "#+max(g^2,$)", "#*exp($*g)", "#*exp(-g^2)",
                           "#*sin($*g)", "#+cos(g+$)", "#*sign(g^2-2)", "He(3,g)*#"});
  } else if (const int kind = dice.below(language == Language::whole ? 4 : 2); kind == 0) {
    pattern = dice.one_of({"#^2", "#^3", "exp(#/9)", "exp(-#^2)", "sin(#)", "cos(#)", "erf(#)",
                           "ndtr(#)", "He(3,#)", "he(4,#)", "H(2,#)", "Q(3,#,5)", "gelu(#)"});
  } else if (kind == 1) {
    pattern = dice.one_of({"tanh(#)", "atan(#)", "sigmoid(#)", "softplus(#)", "log1p(#^2)",
                           "#/(1+#^2)", "sqrt(1+#^2)", "(2+sin(#))^atan(#)"});
  } else if (kind == 2) {
    pattern = dice.one_of({"abs(#)", "sign(#)", "min(#,#)", "max(#,#)", "#>#", "#>=$", "#==$",
                           "relu(#)", "elu(#)", "floor(#)", "round(#)", "where(@>0,sqrt(@),#)"});
  } else {
    pattern = dice.one_of({"#/#", "1/(g-$)", "log(abs(#))", "sqrt(abs(#))", "abs(#)^$", "#^-2",
                           "sin(@)/@", "abs(g)^tanh(#)"});
  }
  std::string text;
  std::string shared;
  for (const char letter : pattern) {
    if (letter == '@' && shared.empty()) shared = random_text(dice, depth - 1, language);
    text += letter == '#'   ? random_text(dice, dice.below(depth), language)
            : letter == '@' ? shared
            : letter == '$' ? constant()
                            : std::string(1, letter);
  }
  return "(" + text + ")";
}

/// Calls check(f, dice) on random expressions. One that is refused, or is beyond the budget, is
/// passed over, but few may be.
template <class Check>
void for_random_expressions(int count, Language language, const Check& check) {
  int passed_over = 0;
  for (int round = 0; round < rounds(count); ++round) {
    Dice dice(1000 * count + round);
    const std::string text = random_text(dice, 2 + round % 3, language);
    INFO(text);
    try {
      check(parsed(text), dice);
    } catch (const InputError&) {
      ++passed_over;
    } catch (const NotReached&) {
      ++passed_over;
    }
  }
  CHECK(passed_over < rounds(count) / 8);
}

}  // namespace gegen::calculus
