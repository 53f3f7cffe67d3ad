// Single characters and numbers in LaTeX.

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "report/latex.hpp"

namespace gegen::report {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr auto in_text = std::to_array<Spelling>({
    {"\\", "\\textbackslash{}"}, {"{", "\\{"}, {"}", "\\}"}, {"$", "\\$"}, {"&", "\\&"},
    {"#", "\\#"}, {"%", "\\%"}, {"_", "\\_"}, {"^", "\\textasciicircum{}"},
    {"~", "\\textasciitilde{}"}, {"<", "\\textless{}"}, {">", "\\textgreater{}"},
    {"|", "\\textbar{}"}, {"[", "{[}"}, {"]", "{]}"}, {"*", "{*}"}, {"--", "-{}-"}, {"–", "--"},
    {"—", "---"}, {"…", "\\ldots{}"}, {"’", "'"}, {"\n", " "}, {"\r", " "}, {"\t", " "},
    {"\u00a0", "~"}, {"\u2009", "\\,"}, {"\ufeff", ""}});
constexpr auto greek_letters = std::to_array<Spelling>({
    {"α", "alpha"}, {"β", "beta"}, {"γ", "gamma"}, {"δ", "delta"}, {"ε", "epsilon"}, {"ζ", "zeta"},
    {"η", "eta"}, {"θ", "theta"}, {"ι", "iota"}, {"κ", "kappa"}, {"λ", "lambda"}, {"μ", "mu"},
    {"ν", "nu"}, {"ξ", "xi"}, {"π", "pi"}, {"ρ", "rho"}, {"σ", "sigma"}, {"τ", "tau"},
    {"υ", "upsilon"}, {"φ", "phi"}, {"χ", "chi"}, {"ψ", "psi"}, {"ω", "omega"}, {"Γ", "Gamma"},
    {"Δ", "Delta"}, {"Θ", "Theta"}, {"Λ", "Lambda"}, {"Ξ", "Xi"}, {"Π", "Pi"}, {"Σ", "Sigma"},
    {"Φ", "Phi"}, {"Ψ", "Psi"}, {"Ω", "Omega"}});
constexpr auto in_math = std::to_array<Spelling>({
    {"L̂", "\\hat L"}, {"ℓ", "\\ell"}, {"‖", "\\|"}, {"√", "\\surd"}, {"±", "\\pm"}, {"−", "-"},
    {"×", "\\times"}, {"·", "\\cdot"}, {"⋅", "\\cdot"}, {"∗", "*"}, {"÷", "\\div"}, {"≤", "\\le"},
    {"≥", "\\ge"}, {"≠", "\\ne"}, {"≈", "\\approx"}, {"≍", "\\asymp"}, {"→", "\\to"},
    {"↦", "\\mapsto"}, {"∞", "\\infty"}, {"⟨", "\\langle"}, {"⟩", "\\rangle"}, {"⊗", "\\otimes"},
    {"⊕", "\\oplus"}, {"─", "-"}, {"⊂", "\\subset"}, {"⊃", "\\supset"}, {"∈", "\\in"},
    {"∅", "\\emptyset"}, {"∫", "\\int"}, {"†", "^\\dagger"}, {"′", "^\\prime"}, {"ᵀ", "^\\top"},
    {"⁻", "^-"}, {"⁰", "^0"}, {"¹", "^1"}, {"²", "^2"}, {"³", "^3"}, {"⁴", "^4"}, {"⁵", "^5"},
    {"⁶", "^6"}, {"⁷", "^7"}, {"⁸", "^8"}, {"⁹", "^9"}, {"₀", "_0"}, {"₁", "_1"}, {"₂", "_2"},
    {"₃", "_3"}, {"₄", "_4"}, {"₅", "_5"}, {"₆", "_6"}, {"₇", "_7"}, {"₈", "_8"}, {"₉", "_9"},
    {"₊", "_+"}, {"₋", "_-"}});
// clang-format on

template <std::size_t Count>
const Spelling* take_spelling(const std::array<Spelling, Count>& spellings,
                              std::string_view& text) {
  for (const Spelling& spelling : spellings)
    if (text.starts_with(spelling.first)) {
      text.remove_prefix(spelling.first.size());
      return &spelling;
    }
  return nullptr;
}

}  // namespace

std::string number_latex(std::string_view decimal) {
  const auto parts = split(decimal, "e");
  if (parts.size() != 2) return std::string(decimal);
  const std::string& exponent = parts[1];
  const auto first = std::min(exponent.find_first_not_of("+-0"), exponent.size() - 1);
  return parts[0] + "\\times10^{" + (exponent.starts_with('-') ? "-" : "") +
         exponent.substr(first) + "}";
}

std::string greek_latex(std::string_view name) {
  for (const auto& [letter, word] : greek_letters)
    if (name == letter || name == word)
      return (is_one_of(word, "epsilon phi") ? "\\var" : "\\") + std::string(word);
  return "";
}

std::optional<std::string> take_symbol(std::string_view& text) {
  if (const Spelling* letter = take_spelling(greek_letters, text))
    return greek_latex(letter->first);
  const Spelling* sign = take_spelling(in_math, text);
  if (sign == nullptr) return std::nullopt;
  const char script = sign->second[0];
  if (script != '^' && script != '_') return std::string(sign->second);
  // ⁻¹ is one superscript.
  std::string all(sign->second.substr(1));
  for (std::string_view rest = text;
       (sign = take_spelling(in_math, rest)) != nullptr && sign->second[0] == script; text = rest)
    append_math(all, sign->second.substr(1));
  return script + ("{" + all + "}");
}

void append_math(std::string& math, std::string_view more) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto last = std::find_if_not(math.rbegin(), math.rend(), is_letter);
  if (!more.empty() && is_letter(more[0]) && last != math.rend() && *last == '\\') math += ' ';
  math += more;
}

std::string escape_latex(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    if (const Spelling* plain = take_spelling(in_text, text)) {
      escaped += plain->second;
    } else if (const auto symbol = take_symbol(text)) {
      escaped += "\\ensuremath{" + std::string(symbol->find_first_of("^_") == 0 ? "{}" : "") +
                 *symbol + "}";
    } else {
      if (static_cast<unsigned char>(text[0]) >= ' ') escaped += text[0];
      text.remove_prefix(1);
    }
  }
  return escaped;
}

}  // namespace gegen::report
