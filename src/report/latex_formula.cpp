// A model as mathematics. It follows the phrases as they were typed, which keep relu, sigma and the
// cases that the interpreter would expand.

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "model/model.hpp"
#include "report/latex.hpp"
#include "syntax/functions.hpp"
#include "syntax/grammar.hpp"

namespace gegen::report {
namespace typeset {
namespace {

using syntax::Phrase;
using Kind = Phrase::Kind;

constexpr std::string_view law_names =
    "normal laplace uniform student bernoulli signed poisson hard hard_sphere mix";

/// Thrown for code, whose meaning only the interpreter knows.
struct NotPlain {};

/// How tightly a piece holds together. A piece is bracketed where a higher level is needed.
enum class Level { sum, product, power, atom };

struct Piece {
  std::string latex;
  Level level = Level::atom;
};

bool is_tall(const std::string& latex) {
  return std::ranges::any_of(
      std::array{"\\frac", "\\begin", "\\sum", "\\prod"},
      [&](const char* tall) { return latex.find(tall) != std::string::npos; });
}

/// A line can break within plain brackets, so only tall contents get growing ones.
std::string fenced(const std::string& inside, const char* open = "(", const char* close = ")") {
  const bool grows = is_tall(inside);
  std::string latex = std::string(grows ? "\\left" : "") + open;
  append_math(latex, inside);
  return latex + (grows ? "\\right" : "") + close;
}

std::string at_least(Level level, const Piece& piece) {
  return piece.level < level ? fenced(piece.latex) : piece.latex;
}

std::string unsigned_at_least(Level level, const Piece& piece) {
  return piece.latex.starts_with('-') ? fenced(piece.latex) : at_least(level, piece);
}

std::string word_latex(const std::string& word, const char* upright = "\\mathrm") {
  if (word.size() == 1 && word != "_") return word;
  if (std::string greek = greek_latex(word); !greek.empty()) return greek;
  if (word.find_first_not_of("0123456789") == std::string::npos) return word;
  return upright + ("{" + escape_latex(word) + "}");
}

/// g1 and g_1, sigma_w and g_i have subscripts, and learning_rate has none.
std::string name_latex(const std::string& name) {
  const auto is_symbol = [](const std::string& stem) {
    return (stem.size() == 1 && stem != "_") || !greek_latex(stem).empty();
  };
  if (const auto [stem, number] = syntax::split_subscript(name); number && is_symbol(stem))
    return word_latex(stem) + "_{" + std::to_string(*number) + "}";
  const auto parts = split(name, "_");
  if (parts.size() == 2 && is_symbol(parts[0]) && !parts[1].empty())
    return word_latex(parts[0]) + "_{" + word_latex(parts[1]) + "}";
  return word_latex(name);
}

bool has_links(const Phrase& phrase, std::string_view signs) {
  return phrase.kind == Kind::chain && !phrase.parts[1].text.empty() &&
         is_one_of(phrase.parts[1].text, signs);
}

bool is_comparison(const Phrase& phrase) { return has_links(phrase, "< > <= >= == !="); }
bool is_junction(const Phrase& phrase) { return has_links(phrase, "& && and | || or"); }
bool is_negation(const Phrase& phrase) {
  return phrase.kind == Kind::prefix && is_one_of(phrase.text, "~ ! not");
}
bool is_condition(const Phrase& phrase) {
  return is_comparison(phrase) || is_junction(phrase) || is_negation(phrase);
}

/// The name of np.tanh or math.pi, if the module does not change its meaning.
std::string common_name(const Phrase& phrase) {
  if (phrase.kind == Kind::name) return phrase.text;
  std::string prefix;
  const Phrase* owner = &phrase;
  while (owner->kind == Kind::member) prefix += (owner = owner->parts.data())->text + ".";
  const std::string library = syntax::library_of(prefix);
  if (owner->kind != Kind::name || library.empty() ||
      syntax::find_shorthand(phrase.text, library) != syntax::find_shorthand(phrase.text, "") ||
      !(syntax::is_function(phrase.text) || is_one_of(phrase.text, "pi e")))
    throw NotPlain();
  return phrase.text;
}

/// Within a script, a quotient is written with a slash.
class Writer {
 public:
  explicit Writer(bool is_in_script = false) : is_in_script_(is_in_script) {}

  [[nodiscard]] Piece value(const Phrase& phrase) const {
    if (is_condition(phrase)) return {"\\mathbf{1}" + fenced(condition(phrase), "\\{", "\\}")};
    const auto& parts = phrase.parts;
    switch (phrase.kind) {
      case Kind::number: return number(phrase.text);
      case Kind::name:
      case Kind::member: return variable(common_name(phrase));
      case Kind::prefix: return prefixed(phrase.text, parts[0]);
      case Kind::choice: return cases(parts[0], parts[1], parts[2]);
      case Kind::call: return call(common_name(parts[0]), {parts.begin() + 1, parts.end()});
      case Kind::subscript:
        if (parts.size() != 2 || parts[0].kind != Kind::name) throw NotPlain();
        return {word_latex(parts[0].text) + "_" + script(parts[1])};
      case Kind::chain:
        if (has_links(phrase, "^ **")) return power(parts[0], parts[1].parts[0]);
        return has_links(phrase, "+ -") ? sum(parts) : product(parts);
      default: throw NotPlain();
    }
  }

 private:
  static std::string script(const Phrase& phrase) {
    return "{" + Writer(true).value(phrase).latex + "}";
  }

  static Piece number(const std::string& text) {
    if (text.find('e') == std::string::npos) return {text};
    const std::string latex = number_latex(text);
    return text.starts_with("1e") ? Piece{latex.substr(latex.find("10^")), Level::power}
                                  : Piece{latex, Level::product};
  }

  /// A bare function, as tanh, stands for its value at the index.
  static Piece variable(const std::string& name) {
    if (greek_latex(name).empty() && name.size() > 2 && syntax::is_function(name)) throw NotPlain();
    return {name_latex(name)};
  }

  [[nodiscard]] std::string condition(const Phrase& phrase) const {
    const auto nested = [&](const Phrase& part) {
      return is_junction(part) ? fenced(condition(part)) : condition(part);
    };
    if (!is_condition(phrase)) throw NotPlain();
    if (is_negation(phrase)) return "\\text{not }" + fenced(condition(phrase.parts[0]));
    const bool compares = is_comparison(phrase);
    std::string latex = compares ? value(phrase.parts[0]).latex : nested(phrase.parts[0]);
    for (auto link = phrase.parts.begin() + 1; link != phrase.parts.end(); ++link) {
      const std::string& sign = link->text;
      latex += !compares      ? (is_one_of(sign, "& && and") ? "\\text{ and }" : "\\text{ or }")
               : sign == "<=" ? " \\le "
               : sign == ">=" ? " \\ge "
               : sign == "!=" ? " \\ne "
                              : " " + sign.substr(0, 1) + " ";
      latex += compares ? value(link->parts[0]).latex : nested(link->parts[0]);
    }
    return latex;
  }

  [[nodiscard]] Piece prefixed(const std::string& sign, const Phrase& operand) const {
    Piece inner = value(operand);
    if (sign == "|") return {fenced(inner.latex, "\\lvert", "\\rvert")};
    if (sign == "√") return {"\\sqrt{" + inner.latex + "}", Level::power};
    if (sign == "+") return inner;
    return {"-" + unsigned_at_least(Level::product, inner), Level::product};
  }

  [[nodiscard]] Piece sum(const std::vector<Phrase>& chain) const {
    std::string latex = at_least(Level::product, value(chain[0]));
    for (auto link = chain.begin() + 1; link != chain.end(); ++link)
      latex += " " + link->text + " " + unsigned_at_least(Level::product, value(link->parts[0]));
    return {latex, Level::sum};
  }

  static Piece times(const Piece& first, const Piece& second) {
    const std::string right = unsigned_at_least(Level::product, second);
    // 2·3 is not 23, and 2·½ is not two and a half.
    const bool needs_dot = right.find_first_of("0123456789") == 0 || right.starts_with("\\frac");
    return {at_least(Level::product, first) + (needs_dot ? " \\cdot " : "\\,") + right,
            Level::product};
  }

  [[nodiscard]] Piece over(const Piece& top, const Piece& bottom) const {
    if (is_in_script_)
      return {at_least(Level::product, top) + "/" + at_least(Level::power, bottom), Level::product};
    const bool is_negative = top.level == Level::product && top.latex.starts_with('-');
    return {(is_negative ? "-\\frac{" + top.latex.substr(1) : "\\frac{" + top.latex) + "}{" +
                bottom.latex + "}",
            Level::product};
  }

  [[nodiscard]] Piece product(const std::vector<Phrase>& chain) const {
    const auto is_word = [](const Phrase& part) {
      return part.kind == Kind::name && name_latex(part.text).starts_with("\\mathrm");
    };
    Piece all = value(chain[0]);
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const std::string& sign = chain[i].text;
      const Phrase& factor = chain[i].parts[0];
      const Phrase& last = i == 1 ? chain[0] : chain[i - 1].parts[0];
      // Two words in a row are a sentence.
      if (sign.empty() ? is_word(factor) && is_word(last) : !is_one_of(sign, "* /"))
        throw NotPlain();
      // After a slash, a further factor would seem to divide too.
      if (is_in_script_ && sign != "/" && all.latex.find('/') != std::string::npos)
        all = {at_least(Level::atom, all)};
      all = sign == "/" ? over(all, value(factor)) : times(all, value(factor));
    }
    return all;
  }

  [[nodiscard]] Piece power(const Phrase& base, const Phrase& exponent) const {
    // Between conditions, ^ is Python's exclusive or.
    if (is_condition(base) &&
        (exponent.kind != Kind::number || read_real_number(exponent.text) <= 1))
      throw NotPlain();
    return {at_least(Level::atom, value(base)) + "^" + script(exponent), Level::power};
  }

  [[nodiscard]] Piece cases(const Phrase& test, const Phrase& then, const Phrase& otherwise) const {
    constexpr std::string_view begin = "\\begin{cases}";
    const Piece rest = value(otherwise);
    const bool goes_on = rest.latex.starts_with(begin);
    return {std::string(begin) + value(then).latex + " & \\text{if } " + condition(test) +
                " \\\\ " +
                (goes_on ? rest.latex.substr(begin.size())
                         : rest.latex + " & \\text{otherwise}\\end{cases}"),
            Level::sum};
  }

  [[nodiscard]] Piece over_range(const std::string& name, const Phrase& loop) const {
    const Phrase& range = loop.parts[1];
    if (range.kind != Kind::range || !is_one_of(name, "sum prod product")) throw NotPlain();
    return {(name == "sum" ? "\\sum_{" : "\\prod_{") + name_latex(loop.text) + "=" +
                script(range.parts[0]) + "}^" + script(range.parts[1]) + " " +
                unsigned_at_least(Level::product, value(loop.parts[0])),
            Level::sum};
  }

  /// The functions that have a notation of their own.
  [[nodiscard]] std::optional<Piece> notation(const std::string& name,
                                              const std::vector<Phrase>& arguments) const {
    const Phrase& first = arguments[0];
    if (arguments.size() == 3 && name == "where") return cases(first, arguments[1], arguments[2]);
    if (arguments.size() == 2 && is_one_of(name, "pow power")) return power(first, arguments[1]);
    if (arguments.size() == 2 && name == "normal")
      return Piece{"\\mathcal{N}" + fenced(value(first).latex + ", " +
                                           power(arguments[1], {Kind::number, "2"}).latex)};
    if (arguments.size() != 1) return std::nullopt;
    if (first.kind == Kind::loop) return over_range(name, first);
    if (is_one_of(name, "abs fabs absolute")) return prefixed("|", first);
    if (name == "sqrt") return prefixed("√", first);
    if (name == "square") return power(first, {Kind::number, "2"});
    if (name == "floor") return Piece{fenced(value(first).latex, "\\lfloor", "\\rfloor")};
    if (name == "ceil") return Piece{fenced(value(first).latex, "\\lceil", "\\rceil")};
    if (name != "exp" || is_in_script_) return std::nullopt;
    constexpr std::size_t longest_exponent = 40;
    const std::string exponent = script(first);
    if (exponent.size() > longest_exponent) return std::nullopt;
    return Piece{"\\mathrm{e}^" + exponent, Level::power};
  }

  [[nodiscard]] Piece call(const std::string& name, std::vector<Phrase> arguments) const {
    if (arguments.empty()) throw NotPlain();
    if (const auto piece = notation(lower_case(name), arguments)) return *piece;
    std::string head = "\\operatorname{" + escape_latex(name) + "}";
    const auto [stem, degree] = syntax::split_subscript(name);
    if (const auto family = syntax::find_polynomial(stem)) {
      if (arguments.size() != (degree ? 1U : 2U)) throw NotPlain();
      head = word_latex(std::string(syntax::function_name(*family))) + "_" +
             (degree ? "{" + std::to_string(*degree) + "}" : script(arguments[0]));
      arguments.erase(arguments.begin(), arguments.end() - 1);
    } else if (is_one_of(name, "Phi ndtr") && arguments.size() == 1) {
      head = "\\Phi";
    } else if (is_one_of(name, "exp log ln sin cos tan sinh cosh tanh arctan min max")) {
      head = "\\" + name;
    } else if (is_one_of(name, "laplace uniform student bernoulli poisson")) {
      head[head.find('{') + 1] += 'A' - 'a';
    }
    std::vector<std::string> listed;
    for (const Phrase& argument : arguments) listed.push_back(value(argument).latex);
    return {head + fenced(join(listed, is_in_script_ ? ", " : ",\\allowbreak "))};
  }

  bool is_in_script_;
};

/// The one expression of a block: by itself, after "y =", or as the body of a lambda.
const Phrase& only_expression(const Phrase& block) {
  if (block.parts.size() != 1) throw NotPlain();
  const Phrase& statement = block.parts[0];
  const bool names_label = statement.kind == Kind::assignment && statement.text == "=" &&
                           lower_case(statement.parts[0].text) == "y";
  if (statement.kind != Kind::result && !names_label) throw NotPlain();
  const Phrase& value = statement.parts.back();
  if (value.kind != Kind::function) return value;
  const bool has_defaults = std::any_of(value.parts.begin(), value.parts.end() - 1,
                                        [](const Phrase& part) { return !part.parts.empty(); });
  if (has_defaults) throw NotPlain();
  return only_expression(value.parts.back());
}

std::optional<std::string> as_typed(std::string_view text) {
  try {
    // A parameter that a sweep leaves open is a factor in s(1 + g), as it is once it has a value.
    syntax::Vocabulary vocabulary{.indices = true, .calls = split(law_names, " ")};
    for (const auto& token : syntax::tokenize(text))
      if (token.kind == syntax::Token::Kind::name && !syntax::is_index_name(token.text) &&
          !is_one_of(lower_case(token.text), law_names))
        vocabulary.symbols.push_back(token.text);
    const syntax::Script script = syntax::Grammar(text, vocabulary).script();
    std::string latex = Writer().value(only_expression(script.body)).latex;
    for (const Phrase& parameter : script.parameters)
      latex += (&parameter == script.parameters.data() ? "\\text{ with }" : ",\\ ") +
               name_latex(parameter.text) + " = " + Writer().value(parameter.parts[0]).latex;
    return latex;
  } catch (const NotPlain&) {
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace
}  // namespace typeset

std::optional<std::string> formula_latex(std::string_view text) {
  // Code that repeats a long part would fill pages.
  constexpr std::size_t most_operations = 400;
  if (!syntax::looks_like_matlab(text))
    if (auto latex = typeset::as_typed(text)) return latex;
  try {
    const syntax::Expr label = model::parse_label(text);
    if (label->size > most_operations) return std::nullopt;
    return typeset::as_typed(to_string(label, count_indices(label) > 1));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Formula formula_of(const std::string& text) {
  return {text, formula_latex(text).value_or("\\text{" + escape_latex(text) + "}")};
}

}  // namespace gegen::report
