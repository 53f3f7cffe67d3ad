// Finds the mathematics in a sentence. A word is a symbol if all its letters stand alone or name a
// function, and a run of symbols with the signs and numbers between them is one formula.

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "report/latex.hpp"

namespace gegen::report {
namespace sentences {
namespace {

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view digits = "0123456789";
constexpr std::string_view commands = "log exp min max cos sin lim tanh";
constexpr std::string_view upright_names = "He he tr Sym Id Align op erf Var";
constexpr std::string_view spaced_signs = "= < > ≤ ≥ ≠ ≈ ≍ + − × · / | → ⊗ ⊕ ± ∈ ⊂ ⊃";

bool begins_with_any(std::string_view text, std::string_view characters) {
  return !text.empty() && characters.find(text[0]) != std::string_view::npos;
}

std::string take_run(std::string_view& text, std::string_view characters) {
  std::string run(text.substr(0, text.find_first_not_of(characters)));
  text.remove_prefix(run.size());
  return run;
}

std::string take_number(std::string_view& text) {
  std::string number = take_run(text, digits);
  for (const std::string_view mark : {".", "e", "e-", "e+"})
    if (text.starts_with(mark) && begins_with_any(text.substr(mark.size()), digits)) {
      text.remove_prefix(mark.size());
      number.append(mark).append(take_run(text, digits));
    }
  return number_latex(number);
}

/// Translates one run of symbols.
class Run {
 public:
  /// Nothing if the text is not mathematics.
  static std::optional<std::string> latex(std::string_view text, int depth = 0) {
    constexpr int deepest = 8;
    Run run(text, depth);
    while (run.is_valid_ && !run.rest_.empty() && depth < deepest) run.take_next();
    return run.is_valid_ && run.rest_.empty() ? std::optional(run.math_) : std::nullopt;
  }

 private:
  Run(std::string_view text, int depth) : rest_(text), depth_(depth) {}

  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  /// What a script or a root applies to.
  std::string take_operand() {
    if (begins_with_any(rest_, "({")) {
      int open = 0;
      std::size_t end = 0;
      for (; end < rest_.size() && (end == 0 || open > 0); ++end)
        open += static_cast<int>(begins_with_any(rest_.substr(end), "({")) -
                static_cast<int>(begins_with_any(rest_.substr(end), ")}"));
      const auto inside = latex(rest_.substr(1, end - (open == 0 ? 2 : 1)), depth_ + 1);
      rest_.remove_prefix(end);
      is_valid_ = is_valid_ && inside;
      return inside.value_or("");
    }
    if (take("-") || take("−")) return "-" + take_operand();
    if (take("⊗"))
      return "\\otimes " + (rest_.starts_with('(') ? "(" + take_operand() + ")" : take_operand());
    if (begins_with_any(rest_, digits)) return take_number(rest_);
    const std::string word = take_run(rest_, letters);
    if (word == "op") return "\\mathrm{op}";
    const auto symbol = word.empty() ? take_symbol(rest_) : word;
    is_valid_ = is_valid_ && symbol && word.size() <= 2 && !begins_with_any(*symbol, "^_");
    return symbol.value_or("");
  }

  void take_name() {
    const std::string word = take_run(rest_, letters);
    if (word.size() == 1) {
      append_math(math_, word == "E" ? "\\mathbb{E}" : word);
      if (begins_with_any(rest_, digits)) add_script("_{" + take_run(rest_, digits) + "}");
      // As in e.g. and a.csv.
      if (rest_.starts_with('.')) is_valid_ = false;
    } else if (!greek_latex(word).empty() && rest_.starts_with(" =")) {
      append_math(math_, greek_latex(word));
    } else if (is_one_of(word, commands)) {
      append_math(math_, "\\" + word);
    } else {
      math_ += "\\mathrm{" + word + "}";
      is_valid_ = is_valid_ && (is_one_of(word, upright_names) || rest_.starts_with("²"));
    }
  }

  /// TeX refuses a second script of one kind on one base.
  void add_script(const std::string& script) {
    if (script_end_ != math_.size()) scripts_.clear();
    if (scripts_.find(script[0]) != std::string::npos) math_ += "{}", scripts_.clear();
    scripts_ += script[0];
    script_end_ = (math_ += script).size();
  }

  void take_next() {
    if (take("√")) {
      std::string radicand = take_operand();
      // √χ² is the root of χ².
      if (take("²")) radicand += "^{2}";
      math_ += "\\sqrt{" + radicand + "}";
    } else if (rest_.starts_with("─[") && rest_.find("]→") != std::string_view::npos &&
               take("─[")) {
      // A step of a chain of groups, with its cost.
      const auto cost = latex(rest_.substr(0, rest_.find("]→")), depth_ + 1);
      rest_.remove_prefix(rest_.find("]→"));
      is_valid_ = take("]→") && cost;
      math_ += "\\xrightarrow{" + cost.value_or("") + "}";
    } else if (take("…")) {
      math_ += "\\dots ";
    } else if (const auto symbol = take_symbol(rest_)) {
      if (begins_with_any(*symbol, "^_")) return add_script(*symbol);
      append_math(math_, *symbol == "\\Sigma" ? "\\sum" : *symbol);
    } else if (begins_with_any(rest_, letters)) {
      take_name();
    } else if (begins_with_any(rest_, digits)) {
      math_ += take_number(rest_);
    } else if (begins_with_any(rest_, "^_")) {
      const char script = rest_[0];
      rest_.remove_prefix(1);
      add_script(script + ("{" + take_operand() + "}"));
    } else if (take(" | ")) {
      math_ += " \\mid ";
    } else if (take(" ")) {
      const auto starts_with_sign = is_one_of(rest_.substr(0, rest_.find(' ')), spaced_signs);
      math_ += starts_with_sign || std::exchange(follows_sign_, false) ? " " : "\\,";
      follows_sign_ = starts_with_sign;
    } else if (take("*")) {
      math_ += begins_with_any(rest_, digits)    ? "\\cdot"
               : begins_with_any(rest_, letters) ? "\\,"
                                                 : "";
      if (!begins_with_any(rest_, digits) && !begins_with_any(rest_, letters)) add_script("^{*}");
    } else {
      is_valid_ = begins_with_any(rest_, "()[]{}+-/=<>|,!");
      if (begins_with_any(rest_, "{}")) math_ += '\\';
      math_ += rest_[0];
      rest_.remove_prefix(1);
    }
  }

  std::string_view rest_;
  int depth_;
  std::string math_;
  bool is_valid_ = true;
  bool follows_sign_ = false;
  std::string scripts_;  ///< The kinds that the last base has.
  std::size_t script_end_ = 0;
};

struct Word {
  enum class Kind { text, number, sign, symbol };
  std::string_view core;
  std::string_view stops;  ///< The punctuation after it.
  Kind kind = Kind::text;
};

Word::Kind kind_of(std::string_view core, std::string_view next) {
  using enum Word::Kind;
  if (core.empty()) return text;
  if (is_one_of(core, spaced_signs)) return sign;
  // A parameter, as in "sigma = 1".
  if (next == "=" && !greek_latex(core).empty()) return symbol;
  // An article, a unit, or a flag.
  if (is_one_of(core, "a A I B (a (i)")) return is_one_of(next, spaced_signs) ? symbol : text;
  if (core[0] == '-' && !begins_with_any(core.substr(1), digits)) return text;
  if (core == "…" || !Run::latex(core)) return text;
  if (is_one_of(core, commands) || is_one_of(core, upright_names))
    return Run::latex(next) && !is_one_of(next, "a A") ? symbol : text;
  return core.find_first_not_of("0123456789.,()[]/+-") == std::string_view::npos ? number : symbol;
}

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view whole = text.substr(start, text.find(' ', start) - start);
    const auto end = whole.find_last_not_of(".,;:") + 1;
    words.push_back({whole.substr(0, end), whole.substr(end)});
    start += whole.size() + 1;
  }
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i].kind = kind_of(words[i].core, i + 1 < words.size() ? words[i + 1].core : "?");
  return words;
}

/// One past the last word of the run that begins at `first`.
std::size_t end_of_run(const std::vector<Word>& words, std::size_t first) {
  using enum Word::Kind;
  std::ptrdiff_t open = 0;
  std::size_t end = first + 1;
  for (; end < words.size(); ++end) {
    const Word& last = words[end - 1];
    const Word& next = words[end];
    for (const char c : last.core)
      open += std::ranges::count("([", c) - std::ranges::count(")]", c);
    const bool is_joined = open > 0 || last.kind == sign || next.kind == sign ||
                           (last.kind == symbol && next.kind == symbol);
    if (last.kind == text || next.kind == text || !is_joined ||
        !(last.stops.empty() || (last.stops == "," && open > 0)))
      break;
  }
  return end;
}

}  // namespace
}  // namespace sentences

std::string sentence_latex(std::string_view text) {
  using sentences::Word;
  if (const std::string greek = greek_latex(text); !greek.empty()) return "$" + greek + "$";
  const auto words = sentences::words_of(text);
  std::vector<std::string> parts;
  for (std::size_t first = 0, end = 0; first < words.size(); first = end) {
    end = end_of_run(words, first);
    const Word& last = words[end - 1];
    const std::string_view run(words[first].core.begin(), last.core.end());
    const bool is_math = std::any_of(&words[first], &last + 1, [](const Word& word) {
      return word.kind == Word::Kind::sign || word.kind == Word::Kind::symbol ||
             (word.kind == Word::Kind::number && word.core.starts_with('-'));
    });
    const auto math = is_math ? sentences::Run::latex(run) : std::nullopt;
    parts.push_back((math ? "$" + *math + "$" : escape_latex(run)) + std::string(last.stops));
  }
  return join(parts, " ");
}

Typesetter::Typesetter(const Quotations& quoted) {
  for (const auto& text : quoted.formulas)
    longest_first_.push_back({std::string(trim(text)), true});
  for (const auto& text : quoted.words) longest_first_.push_back({std::string(trim(text)), false});
  std::erase_if(longest_first_, [](const Quotation& one) { return one.text.empty(); });
  std::ranges::stable_sort(longest_first_, std::greater(),
                           [](const Quotation& one) { return one.text.size(); });
}

std::string Typesetter::operator()(std::string_view text) const {
  std::string latex;
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at < done || (at > 0 && !sentences::begins_with_any(text.substr(at - 1), " :\n") &&
                      !text.substr(0, at).ends_with("⟨")))
      continue;
    for (const auto& [quotation, is_formula] : longest_first_) {
      if (!text.substr(at).starts_with(quotation)) continue;
      const std::string_view after = text.substr(at + quotation.size());
      const bool ends = after.empty() || sentences::begins_with_any(after, " ,;:\n") ||
                        after == "." || after.starts_with(". ") || after.starts_with("⟩");
      // A model that is one word, or one number, may be any word or number of the sentence.
      const bool is_bare = quotation.find_first_not_of(sentences::letters) == std::string::npos ||
                           read_real_number(quotation);
      if (!ends || (is_formula && is_bare && quotation != text)) continue;
      const auto math = is_formula ? formula_latex(quotation) : std::nullopt;
      latex += sentence_latex(text.substr(done, at - done));
      latex += math ? "$" + *math + "$" : escape_latex(quotation);
      done = at + quotation.size();
      break;
    }
  }
  return latex + sentence_latex(text.substr(done));
}

}  // namespace gegen::report
