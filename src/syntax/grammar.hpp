#pragma once

#include <set>

#include "syntax/parser.hpp"
#include "syntax/phrase.hpp"
#include "syntax/tokens.hpp"

namespace gegen::syntax {

/// Recursive descent from tokens to phrases. From loosest to tightest: function, choice, or, and,
/// not, |, &, comparison, sum, product, sign, power, and what follows an operand.
///
/// Python binds & and | tighter than a comparison, and MATLAB looser. A text on which the two
/// differ and both give a value is refused.
class Grammar {
 public:
  Grammar(std::string_view source, const Vocabulary& vocabulary);

  /// Throws InputError.
  [[nodiscard]] Script script();

 private:
  using Kind = Phrase::Kind;

  /// Counts a level of nesting while it lives.
  class Deeper {
   public:
    explicit Deeper(Grammar& grammar) : grammar_(grammar), before_(grammar.depth_) { descend(); }
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { grammar_.depth_ = before_; }
    void descend();

   private:
    Grammar& grammar_;
    int before_;
  };

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  /// Whether that token is one of these signs or words.
  [[nodiscard]] bool sees(std::string_view list, std::size_t ahead = 0) const;
  const Token& take();
  bool take(std::string_view list);
  void expect(std::string_view sign);
  std::string take_name();
  [[noreturn]] void fail(const Token& token, const std::string& cause) const;
  [[noreturn]] void fail_unexpected() const;
  /// How far ahead the bracket closes that opens so far ahead.
  [[nodiscard]] std::size_t closing(std::size_t ahead) const;

  // grammar.cpp
  Phrase expression();
  Phrase choice();
  Phrase logic(int level);
  [[nodiscard]] std::string logical_sign(int level) const;
  Phrase comparison();
  Phrase sum();
  Phrase product();
  [[nodiscard]] bool factor_follows(const Phrase& last) const;
  [[nodiscard]] bool bar_opens(const Phrase& last) const;
  Phrase signed_power();
  Phrase raised(Phrase base, const Token& first);

  // grammar_operands.cpp
  Phrase operand();
  Phrase atom();
  Phrase named();
  Phrase bracketed();
  [[nodiscard]] bool is_called(const Phrase& phrase) const;
  [[nodiscard]] bool is_subscripted(const Phrase& phrase) const;
  [[nodiscard]] bool has_matlab_subscript(const Phrase& phrase) const;
  std::vector<Phrase> items(Phrase (Grammar::*item)());
  Phrase call(Phrase function);
  Phrase argument();
  Phrase element();
  Phrase position();

  // grammar_statements.cpp
  Phrase block(int indent);
  Phrase suite();
  void statement(std::vector<Phrase>& statements);
  void imports(std::vector<Phrase>& statements);
  Phrase definition();
  Phrase matlab_function();
  Phrase matlab_control();
  Phrase branch();
  Phrase assignment_or_value();
  [[nodiscard]] bool function_follows() const;
  Phrase anonymous_function();
  Phrase parameter();
  void skip_until(std::string_view signs);

  std::string_view source_;
  const Vocabulary& vocabulary_;
  std::vector<Token> tokens_;
  bool is_matlab_;
  std::size_t next_ = 0;
  int depth_ = 0;
  int indent_ = 0;  ///< Of the line on which the statement began.
  bool between_bars_ = false;
  bool after_comparison_ = false;
  std::set<std::string> parameters_;  ///< Those that `with` gives a value.
  std::set<std::string> defined_;
};

}  // namespace gegen::syntax
