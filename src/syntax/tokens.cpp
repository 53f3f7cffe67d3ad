#include "syntax/tokens.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/ascii.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::syntax {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// A sign comes before any that it begins with.
constexpr auto respelled_signs = std::to_array<Spelling>({{".^", "^"},
                                                          {".*", "*"},
                                                          {"./", "/"},
                                                          {"~=", "!="},
                                                          {"−", "-"},
                                                          {"–", "-"},
                                                          {"·", "*"},
                                                          {"⋅", "*"},
                                                          {"×", "*"},
                                                          {"∗", "*"},
                                                          {"÷", "/"},
                                                          {"≤", "<="},
                                                          {"≥", ">="},
                                                          {"≠", "!="},
                                                          {"…", "..."},
                                                          {"↦", "->"},
                                                          {"=>", "->"},
                                                          {":=", "="}});
constexpr auto plain_signs = std::to_array<std::string_view>(
    {"...", "..", "**=", "**", "//", "<=", ">=", "==", "!=", "&&", "->", "+=", "-=", "*=",
     "/=",  "+",  "-",   "*",  "/",  "^",  "(",  ")",  "[",  "]",  "{",  "}",  ",",  "|",
     "<",   ">",  "=",   "~",  "√",  "&",  "!",  "%",  "@",  "?",  ":",  ";",  "."});
constexpr auto superscripts = std::to_array<Spelling>({{"⁰", "0"},
                                                       {"¹", "1"},
                                                       {"²", "2"},
                                                       {"³", "3"},
                                                       {"⁴", "4"},
                                                       {"⁵", "5"},
                                                       {"⁶", "6"},
                                                       {"⁷", "7"},
                                                       {"⁸", "8"},
                                                       {"⁹", "9"}});
constexpr auto subscripts = std::to_array<Spelling>({{"₀", "0"},
                                                     {"₁", "1"},
                                                     {"₂", "2"},
                                                     {"₃", "3"},
                                                     {"₄", "4"},
                                                     {"₅", "5"},
                                                     {"₆", "6"},
                                                     {"₇", "7"},
                                                     {"₈", "8"},
                                                     {"₉", "9"}});
constexpr auto blanks = std::to_array<Spelling>(
    {{" ", ""}, {"\t", ""}, {"\r", ""}, {"\u00a0", ""}, {"\u2009", ""}, {"\ufeff", ""}});

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
using ascii::is_digit;
using ascii::is_letter;

class Scanner {
 public:
  explicit Scanner(std::string_view source)
      : source_(source), rest_(source), is_matlab_(looks_like_matlab(source)) {}

  std::vector<Token> run() {
    while (!rest_.empty()) scan_one();
    emit(Token::Kind::end, "", column_);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : '\0';
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    column_ += static_cast<int>(std::ranges::count_if(text, starts_character));
    rest_.remove_prefix(text.size());
    return true;
  }

  char take_byte() {
    const char byte = peek();
    take(rest_.substr(0, 1));
    return byte;
  }

  template <std::size_t Count>
  const Spelling* take_any(const std::array<Spelling, Count>& spellings) {
    for (const auto& spelling : spellings)
      if (take(spelling.first)) return &spelling;
    return nullptr;
  }

  void emit(Token::Kind kind, std::string text, int column) {
    const bool begins_line = std::exchange(is_new_line_, false) && open_brackets_ <= 0;
    if (kind == Token::Kind::sign && text.size() == 1)
      open_brackets_ +=
          static_cast<int>(std::ranges::count("([{", text[0]) - std::ranges::count(")]}", text[0]));
    tokens_.push_back({kind, std::move(text), column, begins_line ? column - line_start_ : -1,
                       false, std::exchange(is_spaced_, false)});
  }

  /// In Python, % and // are operators.
  [[nodiscard]] bool is_at_comment() const {
    const bool is_between_statements =
        tokens_.empty() || tokens_.back().text == ";" || (is_new_line_ && open_brackets_ <= 0);
    return peek() == '#' || (peek() == '%' && (is_matlab_ || is_between_statements)) ||
           (rest_.starts_with("//") && is_between_statements);
  }

  bool scan_blank() {
    if (is_at_comment()) return take(rest_.substr(0, rest_.find('\n')));
    if (take("\\\n") || take("\\\r\n")) return true;
    if (is_matlab_ && take("...")) return take(rest_.substr(0, rest_.find('\n') + 1));
    if (!take("\n")) return take_any(blanks) != nullptr;
    is_new_line_ = true;
    line_start_ = column_;
    return true;
  }

  void scan_one() {
    const int start = column_;
    if (scan_blank()) {
      is_spaced_ = true;
      return;
    }
    if (scan_superscript() || scan_text()) return;
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return scan_number();
    if (take("π")) return emit(Token::Kind::name, "pi", start);
    if (take("Φ")) return emit(Token::Kind::name, "Phi", start);
    if (is_letter(peek()) || peek() == '_' || is_at_greek_letter()) return scan_name();
    if (is_letter(peek(2)) && !tokens_.empty() && tokens_.back().kind == Token::Kind::name &&
        take("::"))
      return emit(Token::Kind::sign, ".", start);
    if (const auto* sign = take_any(respelled_signs))
      return emit(Token::Kind::sign, std::string(sign->second), start);
    for (const auto sign : plain_signs)
      if (take(sign)) return emit(Token::Kind::sign, std::string(sign), start);
    fail_at(source_, start,
            peek() == '\\' ? "unexpected character: write plain text, not LaTeX"
                           : "unexpected character");
  }

  bool scan_text() {
    const int start = column_;
    for (const std::string_view quote : {R"(""")", "'''", "\"", "'"}) {
      if (!take(quote)) continue;
      const auto end = rest_.find(quote);
      if (end == std::string_view::npos) fail_at(source_, start, "this quote is never closed");
      const std::string text(rest_.substr(0, end));
      take(rest_.substr(0, end + quote.size()));
      emit(Token::Kind::text, text, start);
      return true;
    }
    return false;
  }

  bool scan_superscript() {
    const int start = column_;
    const bool negative = take("⁻");
    std::string digits;
    while (const auto* digit = take_any(superscripts)) digits += digit->second;
    if (!negative && digits.empty()) return false;
    emit(Token::Kind::sign, "**", start);
    if (negative) emit(Token::Kind::sign, "-", start);
    if (!digits.empty()) emit(Token::Kind::number, digits, start);
    return true;
  }

  std::string scan_digits() {
    std::string digits;
    while (is_digit(peek()) || (!digits.empty() && peek() == '_' && is_digit(peek(1))))
      if (const char c = take_byte(); c != '_') digits += c;
    return digits;
  }

  void scan_number() {
    const int start = column_;
    std::string text = scan_digits();
    if (text.empty()) text = "0";
    if (peek(1) != '.' && peek(1) != '^' && take("."))
      if (const auto fraction = scan_digits(); fraction.find_first_not_of('0') != std::string::npos)
        text += "." + fraction;
    // In 2e-3 the e starts an exponent; in 2e^g and 2exp(g) it does not.
    const std::size_t sign_length =
        rest_.substr(std::min<std::size_t>(1, rest_.size())).starts_with("−") ? 3
        : peek(1) == '-' || peek(1) == '+'                                    ? 1
                                                                              : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign_length))) {
      take_byte();
      const bool negative = !take("+") && (take("-") || take("−"));
      const std::string digits = scan_digits();
      if (read_whole_number(digits).value_or(limits::decimal_exponent + 1) >
          limits::decimal_exponent)
        fail_at(
            source_, start,
            "the exponent is too large: the limit is " + std::to_string(limits::decimal_exponent));
      text += (negative ? "e-" : "e") + digits;
    }
    if (peek() == '.' && is_digit(peek(1)))
      fail_at(source_, column_, "a number has at most one decimal point");
    if (text == "0" && peek() == 'x' && is_digit(peek(1)))
      fail_at(source_, start, "numbers are written in decimal");
    // C marks single precision by an f.
    const bool is_whole =
        std::ssize(text) == column_ - start && std::ranges::all_of(text, is_digit);
    if (!is_whole && !is_letter(peek(1)) && peek(1) != '(') take("f");
    emit(Token::Kind::number, text, start);
    tokens_.back().has_point = !is_whole;
  }

  [[nodiscard]] bool is_at_greek_letter() const {
    const std::string_view letter = rest_.substr(0, 2);
    return letter.size() == 2 && !starts_character(letter[1]) && letter >= "Α" && letter <= "ω";
  }

  /// A Greek letter is a name by itself, with its subscript: σg is a product.
  void scan_name() {
    const int start = column_;
    std::string name;
    if (is_at_greek_letter()) name = {take_byte(), take_byte()};
    if (name.empty() || !is_letter(peek()))
      while (is_letter(peek()) || is_digit(peek()) || peek() == '_') name += take_byte();
    while (const auto* digit = take_any(subscripts)) name += digit->second;
    const bool marks_text = (name == "r" || name == "u") && (peek() == '"' || peek() == '\'');
    if (marks_text) {
      line_start_ += static_cast<int>(is_new_line_);
    } else {
      emit(Token::Kind::name, name, start);
    }
  }

  std::string_view source_;
  std::string_view rest_;
  bool is_matlab_;
  int column_ = 1;
  int line_start_ = 1;
  int open_brackets_ = 0;
  bool is_new_line_ = true;
  bool is_spaced_ = false;
  std::vector<Token> tokens_;
};

}  // namespace

bool looks_like_matlab(std::string_view source) {
  if (trim(source).starts_with("function ")) return true;
  for (const std::string_view sign : {".^", ".*", "./", "~=", "@(", "(:"}) {
    for (auto at = source.find(sign); at != std::string_view::npos;
         at = source.find(sign, at + 1)) {
      // 2.*x and 1./x are Python too, and so is whatever a comment of Python holds.
      const bool ends_number = at > 0 && is_digit(source[at - 1]) && (sign == ".*" || sign == "./");
      const auto before = source.substr(0, at);
      if (!ends_number && before.find_first_of("#\"") == std::string_view::npos) return true;
    }
  }
  return false;
}

std::vector<Token> tokenize(std::string_view source) {
  if (source.size() > limits::model_length)
    throw InputError("the expression is too long: the limit is " +
                     std::to_string(limits::model_length) + " bytes");
  return Scanner(source).run();
}

void fail_at(std::string_view source, int column, const std::string& cause) {
  if (column <= 0) throw InputError(cause);
  constexpr int reach = 40;  // Characters shown on each side of the caret.
  const int first = std::max(1, column - reach);
  std::string excerpt;
  int position = 0;
  for (const char byte : source) {
    if (starts_character(byte)) ++position;
    const bool control = static_cast<unsigned char>(byte) < ' ';
    if (position >= first && position <= column + reach) excerpt += control ? ' ' : byte;
  }
  throw InputError("column " + std::to_string(column) + ": " + cause + "\n  " + excerpt + "\n  " +
                   std::string(static_cast<std::size_t>(column - first), ' ') + "^");
}

}  // namespace gegen::syntax
