#include "syntax/grammar.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::syntax {
namespace {

constexpr std::string_view comparison_signs = "< > <= >= == !=";
enum Level : int { either, both, negation, bar, ampersand, level_count };

bool is_chain_of(const Phrase& phrase, std::string_view list) {
  return phrase.kind == Phrase::Kind::chain && is_one_of(phrase.parts[1].text, list);
}

bool looks_like_condition(const Phrase& phrase) {
  return is_chain_of(phrase, comparison_signs) || is_chain_of(phrase, "& | && || and or") ||
         (phrase.kind == Phrase::Kind::prefix && is_one_of(phrase.text, "~ ! not"));
}

bool has_name(const Phrase& phrase) {
  return (phrase.kind == Phrase::Kind::name && !is_one_of(phrase.text, "e pi")) ||
         std::ranges::any_of(phrase.parts, has_name);
}

void append_link(std::vector<Phrase>& chain, std::string sign, int column, Phrase operand) {
  if (chain.size() > limits::tree_height)
    throw InputError("the expression is too long: the limit is " +
                     std::to_string(limits::tree_height) + " operations in a chain");
  chain.push_back({Phrase::Kind::link, std::move(sign), column});
  chain.back().parts.push_back(std::move(operand));
}

std::vector<Phrase> chain_from(Phrase first) {
  std::vector<Phrase> chain;
  chain.push_back(std::move(first));
  return chain;
}

Phrase closed_chain(std::vector<Phrase> chain) {
  if (chain.size() == 1) return std::move(chain[0]);
  const int column = chain[0].column;
  return {Phrase::Kind::chain, "", column, std::move(chain)};
}

}  // namespace

Grammar::Grammar(std::string_view source, const Vocabulary& vocabulary)
    : source_(source),
      vocabulary_(vocabulary),
      tokens_(tokenize(source)),
      is_matlab_(looks_like_matlab(source)) {}

void Grammar::Deeper::descend() {
  if (++grammar_.depth_ > limits::nesting)
    grammar_.fail(grammar_.peek(),
                  "the nesting is too deep: the limit is " + std::to_string(limits::nesting));
}

const Token& Grammar::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

bool Grammar::sees(std::string_view list, std::size_t ahead) const {
  return peek(ahead).kind != Token::Kind::text && is_one_of(peek(ahead).text, list);
}

const Token& Grammar::take() { return tokens_[next_ + 1 < tokens_.size() ? next_++ : next_]; }

bool Grammar::take(std::string_view list) {
  if (!sees(list)) return false;
  take();
  return true;
}

void Grammar::expect(std::string_view sign) {
  if (!take(sign)) fail(peek(), "'" + std::string(sign) + "' is missing here");
}

std::string Grammar::take_name() {
  if (peek().kind != Token::Kind::name) fail(peek(), "a name is missing here");
  return take().text;
}

void Grammar::fail(const Token& token, const std::string& cause) const {
  fail_at(source_, token.column, cause);
}

void Grammar::fail_unexpected() const {
  if (sees(") ] }")) fail(peek(), "this parenthesis '" + peek().text + "' closes nothing");
  if (sees(","))
    fail(peek(), "unexpected comma: a model has one value, and decimals are written with a point");
  if (sees("!")) fail(peek(), "unexpected '!': write factorial(n)");
  fail(peek(), "unexpected '" + peek().text + "'");
}

std::size_t Grammar::closing(std::size_t ahead) const {
  for (int open = 0; peek(ahead).kind != Token::Kind::end; ++ahead) {
    open += static_cast<int>(sees("( [ {", ahead)) - static_cast<int>(sees(") ] }", ahead));
    if (open <= 0) break;
  }
  return ahead;
}

Phrase Grammar::expression() { return function_follows() ? anonymous_function() : choice(); }

Phrase Grammar::choice() {
  Phrase first = logic(either);
  const Token& sign = peek();
  if (sign.indent >= 0 || !take("if ?")) return first;
  const Deeper deeper(*this);
  Phrase second = sign.text == "?" ? choice() : logic(either);
  expect(sign.text == "?" ? ":" : "else");
  if (sign.text == "if") std::swap(first, second);
  Phrase all{Kind::choice, "", sign.column, chain_from(std::move(first))};
  all.parts.push_back(std::move(second));
  all.parts.push_back(choice());
  return all;
}

std::string Grammar::logical_sign(int level) const {
  const bool is_double = sees("|") && sees("|", 1) && !peek(1).is_spaced;
  if (sees("|"))
    return between_bars_ || level != (is_double ? either : bar) ? "" : is_double ? "||" : "|";
  constexpr std::array<std::string_view, level_count> at_level{"or", "and &&", "", "", "&"};
  return sees(at_level.at(level)) ? peek().text : "";
}

Phrase Grammar::logic(int level) {
  if (level == level_count) return comparison();
  if (const int column = peek().column; level == negation && take("not")) {
    const Deeper deeper(*this);
    return {Kind::prefix, "not", column, chain_from(logic(negation))};
  }
  auto chain = chain_from(logic(level + 1));
  for (std::string sign; !(sign = logical_sign(level)).empty();) {
    const Token& token = take();
    if (sign == "||") take();
    append_link(chain, sign, token.column, logic(level + 1));
    // Python takes x > 0 & x < 1 as x > (0 & x) < 1, which is an error for a real x.
    const auto is_bare = [](const Phrase& side) {
      return is_chain_of(side, comparison_signs) && !side.is_bracketed;
    };
    const Phrase& left = chain.size() == 2 ? chain[0] : chain[chain.size() - 2].parts[0];
    const Phrase& right = chain.back().parts[0];
    const bool differs =
        is_bare(left) && is_bare(right)
            ? looks_like_condition(left.parts.back().parts[0]) ||
                  looks_like_condition(right.parts[0]) ||
                  (!has_name(left.parts.back()) && !has_name(right.parts[0]))
            : (is_bare(left) && !(is_chain_of(right, "&") && !right.is_bracketed)) ||
                  (is_bare(right) && !(is_chain_of(left, "&") && !left.is_bracketed));
    if (level >= bar && !is_matlab_ && differs)
      fail(token, "ambiguous: Python takes " + sign +
                      " before a comparison, and MATLAB after it; add parentheses");
  }
  return closed_chain(std::move(chain));
}

Phrase Grammar::comparison() {
  const bool outer = std::exchange(after_comparison_, false);
  auto chain = chain_from(sum());
  while (sees(comparison_signs) || sees("is")) {
    const Token& token = take();
    if (is_matlab_ && chain.size() > 1)
      fail(token, "ambiguous: in MATLAB a < b < c is (a < b) < c; write (a < b) & (b < c)");
    after_comparison_ = true;
    const std::string sign = token.text != "is" ? token.text : take("not") ? "!=" : "==";
    append_link(chain, sign, token.column, sum());
  }
  after_comparison_ = outer;
  return closed_chain(std::move(chain));
}

Phrase Grammar::sum() {
  auto chain = chain_from(product());
  while (sees("+ -")) {
    const Token& sign = take();
    append_link(chain, sign.text, sign.column, product());
  }
  return closed_chain(std::move(chain));
}

/// Whether a bar after an operand opens an absolute value, as in 2|g|, and does not mean "or".
bool Grammar::bar_opens(const Phrase& last) const {
  std::vector<std::size_t> bars;
  std::size_t first_comparison = tokens_.size();
  for (std::size_t i = 0, open = 0; peek(i).kind != Token::Kind::end; ++i) {
    const Token& token = peek(i);
    const char sign = token.kind == Token::Kind::sign ? token.text[0] : ' ';
    const bool closes = sign == ')' || sign == ']' || sign == '}';
    if (open == 0 && (closes || sign == ',' || sign == ';' || (i > 0 && token.indent >= 0))) break;
    if (open == 0 && sign == '|') bars.push_back(i);
    if (sign == '<' || sign == '>' || sign == '=' || sign == '!')
      first_comparison = std::min(first_comparison, i);
    open = sign == '(' || sign == '[' || sign == '{' ? open + 1 : closes ? open - 1 : open;
  }
  if (after_comparison_ || looks_like_condition(last))
    return bars.size() > 1 && bars[1] > 1 && bars[1] < first_comparison;
  return bars.size() % 2 == 0;
}

/// Whether a factor follows without a sign, as in 3g. Between bars, a bar closes.
bool Grammar::factor_follows(const Phrase& last) const {
  if (peek().indent >= 0 || sees("if else and or for in is with end endif endfor endfunction"))
    return false;
  return peek().kind == Token::Kind::name || peek().kind == Token::Kind::number ||
         sees("( [ { √") || (sees("|") && !between_bars_ && bar_opens(last));
}

Phrase Grammar::product() {
  auto chain = chain_from(signed_power());
  for (bool divided = false;;) {
    const Token& token = peek();
    const bool has_sign = !(sees("@") && token.indent >= 0) && take("* / // % @");
    if (has_sign) {
      const auto is_whole = [](const Token& side) {
        return side.kind == Token::Kind::number && !side.has_point;
      };
      if (token.text == "/" && chain.size() == 1 && is_whole(*(&token - 1)) && is_whole(peek()) &&
          chain[0].kind == Kind::number && source_.find("std::") != std::string_view::npos)
        fail(token, "ambiguous: C rounds the quotient of whole numbers; write a decimal point");
      divided = token.text != "*";
    } else if (!factor_follows(chain.size() == 1 ? chain[0] : chain.back().parts[0])) {
      return closed_chain(std::move(chain));
    } else if (divided) {
      fail(token, "ambiguous: write a/(b*c) or (a/b)*c instead of a/bc");
    } else if (token.kind == Token::Kind::number) {
      fail(token, "an operator is missing before this number");
    }
    append_link(chain, has_sign ? token.text : "", token.column, signed_power());
  }
}

Phrase Grammar::signed_power() {
  const Deeper deeper(*this);
  const Token& token = peek();
  if (take("+ - √ ~ !"))
    return {Kind::prefix, token.text, token.column, chain_from(signed_power())};
  return raised(operand(), token);
}

Phrase Grammar::raised(Phrase base, const Token& first) {
  if (!sees("^ **")) return base;
  auto chain = chain_from(std::move(base));
  const Token& sign = take();
  Phrase exponent = signed_power();
  const bool is_caret = sign.text == "^";
  constexpr std::string_view tighter = "+ - * / // % & ~ ** < > <= >= == !=";
  const bool stands_alone =
      !sees(tighter) && (&first == tokens_.data() || !is_one_of((&first - 1)->text, tighter));
  // Nobody writes e^g^2 for (e^g)^2, but g^2^3 is g^6 in MATLAB and g^8 elsewhere.
  const Phrase* upper = &exponent;
  while (upper->kind == Kind::prefix && !upper->is_bracketed) upper = upper->parts.data();
  if (is_caret && is_chain_of(*upper, "^") && !upper->is_bracketed &&
      !looks_like_condition(chain[0]) && (is_matlab_ || has_name(chain[0])))
    fail(sign, "ambiguous: write (a^b)^c, as MATLAB reads it, or a^(b^c)");
  append_link(chain, sign.text, sign.column, std::move(exponent));
  chain.back().is_bracketed = stands_alone;
  return closed_chain(std::move(chain));
}

}  // namespace gegen::syntax
