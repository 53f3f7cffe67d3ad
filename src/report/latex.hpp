#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gegen/result.hpp"

/// The parts of the LaTeX output. What they emit is built from a fixed set of commands, so no text
/// of a user is ever run.
namespace gegen::report {

/// A text in the model language, for math mode. Pasted code is shown as the formula that it
/// computes. Nothing if it cannot be read.
[[nodiscard]] std::optional<std::string> formula_latex(std::string_view text);

/// One that gegen wrote in the model language.
[[nodiscard]] Formula formula_of(const std::string& text);

/// 1.5e-7 as 1.5\times10^{-7}.
[[nodiscard]] std::string number_latex(std::string_view decimal);

/// "\sigma" for sigma or σ, and else empty.
[[nodiscard]] std::string greek_latex(std::string_view name);

/// Takes a sign or a letter beyond ASCII off the text, and gives it for math mode. Nothing if the
/// text begins with none that is known.
[[nodiscard]] std::optional<std::string> take_symbol(std::string_view& text);

/// Appends in math mode, with a blank if a letter would lengthen a command.
void append_math(std::string& math, std::string_view more);

/// Text that LaTeX prints as it stands.
[[nodiscard]] std::string escape_latex(std::string_view text);

/// A sentence of gegen's own, with its symbols in math mode: "past degree 8, even ‖ξ‖² = 1".
[[nodiscard]] std::string sentence_latex(std::string_view text);

/// Typesets sentences that may repeat a user's formulas and names.
class Typesetter {
 public:
  explicit Typesetter(const Quotations& quoted);
  [[nodiscard]] std::string operator()(std::string_view text) const;

 private:
  struct Quotation {
    std::string text;
    bool is_formula;
  };
  std::vector<Quotation> longest_first_;
};

}  // namespace gegen::report
