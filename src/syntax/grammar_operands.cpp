// Names, brackets, calls and subscripts.

#include <algorithm>
#include <utility>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "syntax/functions.hpp"
#include "syntax/grammar.hpp"

namespace gegen::syntax {
namespace {

Phrase around(Phrase::Kind kind, std::string text, int column, Phrase first,
              std::vector<Phrase> rest = {}) {
  rest.insert(rest.begin(), std::move(first));
  return {kind, std::move(text), column, std::move(rest)};
}

}  // namespace

Phrase Grammar::operand() {
  Phrase phrase = atom();
  std::optional<Deeper> deeper;
  while (true) {
    const bool opens = peek().indent < 0 && sees("( [ {");
    const int column = phrase.column;
    if (take(".")) {
      // Julia's tanh.(x) is tanh(x).
      if (sees("(")) continue;
      const int at = peek().column;
      phrase = around(Kind::member, take_name(), at, std::move(phrase));
    } else if (opens && (is_subscripted(phrase) || has_matlab_subscript(phrase))) {
      phrase = around(Kind::subscript, "", column, std::move(phrase), items(&Grammar::position));
    } else if (opens && is_called(phrase)) {
      phrase = call(std::move(phrase));
    } else {
      return phrase;
    }
    if (deeper) {
      deeper->descend();
    } else {
      deeper.emplace(*this);
    }
  }
}

Phrase Grammar::atom() {
  const Token& token = peek();
  if (token.kind == Token::Kind::name) return named();
  if (sees("( [ {")) return bracketed();
  take();
  if (token.kind == Token::Kind::number) return {Kind::number, token.text, token.column};
  if (token.kind == Token::Kind::text) return {Kind::text, token.text, token.column};
  if (token.text == "|") {
    const bool outer = std::exchange(between_bars_, true);
    Phrase inside = choice();
    between_bars_ = outer;
    if (!take("|")) fail(token, "this bar '|' is never closed");
    Phrase bars = around(Kind::prefix, "|", token.column, std::move(inside));
    bars.is_bracketed = true;
    return bars;
  }
  fail(token, token.kind == Token::Kind::end ? "the expression ends where a value should follow"
                                             : "a value is missing before '" + token.text + "'");
}

Phrase Grammar::named() {
  const Token& token = take();
  if (token.text == "self" && take(".")) return {Kind::name, "self." + take_name(), token.column};
  if (token.text.size() > 1 && token.text.ends_with('_') && sees("{")) {
    const Phrase stem{Kind::name, token.text.substr(0, token.text.size() - 1), token.column};
    return around(Kind::subscript, "", token.column, stem, items(&Grammar::position));
  }
  Phrase name{Kind::name, token.text, token.column};
  // sin^2(g) is sin(g)^2. Only plain numbers: sin^-1 would read as the inverse function.
  if (!sees("^ **") || peek(1).kind != Token::Kind::number || !sees("( [ {", 2) ||
      !is_function(token.text))
    return name;
  const int column = take().column;
  const Phrase link = around(Kind::link, "**", column, {Kind::number, take().text, column});
  return around(Kind::chain, "", token.column, call(std::move(name)), {link});
}

Phrase Grammar::bracketed() {
  const Token& open = peek();
  const bool ends_in_comma = sees(",", closing(0) - 1);
  const bool is_argument = next_ > 0 && is_one_of(tokens_[next_ - 1].text, "( , =");
  for (std::size_t i = 2, end = closing(0);
       open.text == "[" && (is_matlab_ || is_argument) && i < end; ++i) {
    const auto is_operand = [&](std::size_t at) {
      return peek(at).kind != Token::Kind::sign && !sees("for in if else and or not is lambda", at);
    };
    const bool begins = is_operand(i) || sees("(", i) || (sees("+ -", i) && !peek(i + 1).is_spaced);
    if (peek(i).is_spaced && begins && (is_operand(i - 1) || sees(") ]", i - 1)))
      fail(peek(i),
           "ambiguous: in MATLAB a blank separates entries; write a comma, or a sign between "
           "blanks");
  }
  auto inside = items(&Grammar::element);
  if (inside.size() != 1 || ends_in_comma || (open.text == "[" && inside[0].kind != Kind::loop))
    return {Kind::list, open.text, open.column, std::move(inside), true};
  inside[0].is_bracketed = true;
  return std::move(inside[0]);
}

std::vector<Phrase> Grammar::items(Phrase (Grammar::*item)()) {
  const Token& open = take();
  const std::string close = open.text == "(" ? ")" : open.text == "[" ? "]" : "}";
  const bool outer = std::exchange(between_bars_, false);
  std::vector<Phrase> all;
  while (!sees(") ] }")) {
    all.push_back((this->*item)());
    if (!take(",")) break;
  }
  between_bars_ = outer;
  if (peek().kind == Token::Kind::end)
    fail(open, "this parenthesis is never closed: '" + close + "' is missing");
  if (!take(") ] }")) fail_unexpected();
  return all;
}

/// Otherwise the bracket begins a factor, as in d(d − 1).
bool Grammar::is_called(const Phrase& phrase) const {
  if (phrase.kind == Kind::function || phrase.kind == Kind::member) return true;
  if (phrase.kind == Kind::call) {
    // A layer or a polynomial, which is made first: nn.ELU(0.5)(x), hermitenorm(3)(x).
    const Phrase& maker = phrase.parts[0];
    return phrase.parts.size() == 1 || phrase.parts[1].kind == Kind::keyword ||
           (maker.kind == Kind::member && ascii::is_upper(maker.text[0])) ||
           (phrase.parts.size() == 2 && (find_polynomial(maker.text) || maker.text == "vectorize"));
  }
  if (phrase.kind != Kind::name || phrase.is_bracketed) return false;
  const std::string& name = phrase.text;
  if (defined_.contains(name) || is_function(name)) return true;
  return !(parameters_.contains(name) || name == "e" || lower_case(name) == "pi" ||
           is_index_name(name) || std::ranges::count(vocabulary_.symbols, name) > 0 ||
           std::ranges::count(vocabulary_.families, split_subscript(name).stem) > 0);
}

/// Square brackets are parentheses too, as in exp[g], 2[1 + g] and g[1 − g^2].
bool Grammar::is_subscripted(const Phrase& phrase) const {
  if (!sees("[") || phrase.kind == Kind::number) return false;
  const auto is_among = [&](const std::vector<std::string>& names) {
    return std::ranges::count(names, lower_case(phrase.text)) > 0;
  };
  if ((phrase.kind == Kind::name || phrase.kind == Kind::member) &&
      !defined_.contains(phrase.text) && (is_function(phrase.text) || is_among(vocabulary_.calls)))
    return false;
  bool has_variable = false;
  for (std::size_t i = 1, end = closing(0); i < end; ++i) {
    if (sees("< > <= >= == != : ,", i) && !peek().is_spaced) return true;
    has_variable |= peek(i).kind == Token::Kind::name &&
                    (is_index_name(peek(i).text) || sees("r d noise pi e", i));
  }
  return !has_variable && !(phrase.kind == Kind::name &&
                            (is_among(vocabulary_.symbols) || is_one_of(phrase.text, "e pi")) &&
                            peek(2).text != "]");
}

/// x(:, 1) can only be a subscript. z(1) may be a product too, and is refused.
bool Grammar::has_matlab_subscript(const Phrase& phrase) const {
  if (phrase.kind != Kind::name || phrase.is_bracketed || !sees("( {") || is_function(phrase.text))
    return false;
  const std::size_t end = closing(0);
  if (sees(":", 1) || sees(":", end - 1)) return true;
  // y(x < 0) = 0 and y(i) = 0.
  if (is_matlab_ && sees("=", end + 1)) return true;
  for (std::size_t i = 1; is_matlab_ && is_index_name(phrase.text) && i < end; ++i)
    if (sees("< > <= >= == !=", i)) return true;
  const bool is_variable = vocabulary_.indices
                               ? is_index_name(phrase.text)
                               : !vocabulary_.families.empty() &&
                                     std::ranges::count(vocabulary_.families, phrase.text) > 0;
  if (!is_variable || defined_.contains(phrase.text) || end == 1) return false;
  for (std::size_t i = 1; i < end; ++i) {
    const Token& token = peek(i);
    const bool may_count =
        token.kind == Token::Kind::number ? read_whole_number(token.text).has_value()
        : token.kind == Token::Kind::name
            ? is_one_of(token.text, "i j k l m n end") && !parameters_.contains(token.text)
            : sees("+ - * , :", i);
    if (!may_count) return false;
  }
  // MATLAB has no product without a sign.
  if (is_matlab_) return true;
  fail(peek(), "ambiguous: write " + phrase.text + "[1] for a subscript, or " + phrase.text +
                   "*(…) for a product");
}

Phrase Grammar::call(Phrase function) {
  auto arguments = items(&Grammar::argument);
  // SymPy's Sum(f, (i, 1, n)) is sum(f, i=1..n).
  const bool has_limits = is_one_of(function.text, "Sum Product summation");
  while (arguments.size() > 1) {
    Phrase& second = arguments[1];
    if (has_limits && second.kind == Kind::list && second.parts.size() == 3)
      second = around(Kind::keyword, second.parts[0].text, second.column,
                      {Kind::range, "", second.column, {second.parts[1], second.parts[2]}});
    if (second.kind != Kind::keyword || second.parts[0].kind != Kind::range) break;
    if (arguments[0].kind == Kind::loop && arguments.size() > 2)
      fail(peek(), "one call takes at most two ranges: nest the calls for more");
    // The first range is the inner one.
    if (arguments[0].kind == Kind::loop)
      arguments[0] = around(Kind::call, "", function.column, function, {arguments[0]});
    arguments[0] =
        around(Kind::loop, second.text, second.column, std::move(arguments[0]), second.parts);
    arguments.erase(arguments.begin() + 1);
  }
  const int column = function.column;
  return around(Kind::call, "", column, std::move(function), std::move(arguments));
}

Phrase Grammar::argument() {
  if (peek().kind != Token::Kind::name || !sees("= in", 1)) return element();
  const Token& name = take();
  take();
  Phrase value = expression();
  if (take(".. ... :")) value = around(Kind::range, "", name.column, std::move(value), {choice()});
  return around(Kind::keyword, name.text, name.column, std::move(value));
}

Phrase Grammar::element() {
  Phrase term = expression();
  const int column = peek().column;
  if (!take("for")) return term;
  std::string variable = take_name();
  expect("in");
  return around(Kind::loop, std::move(variable), column, std::move(term), {logic(0)});
}

Phrase Grammar::position() {
  Phrase slice{Kind::slice, "", peek().column, std::vector<Phrase>(3)};
  if (take("...")) return slice;
  for (std::size_t i = 0; i < slice.parts.size(); ++i) {
    if (!sees(": , ) ] }")) slice.parts[i] = choice();
    if (take(":")) continue;
    if (i == 0 && slice.parts[0].kind == Kind::absent) fail_unexpected();
    return i == 0 ? slice.parts[0] : slice;
  }
  fail_unexpected();
}

}  // namespace gegen::syntax
