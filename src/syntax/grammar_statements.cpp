// Assignments, definitions of functions, and the blocks of Python.

#include <utility>

#include "core/text.hpp"
#include "syntax/grammar.hpp"

namespace gegen::syntax {
namespace {

Phrase returning(Phrase value) {
  const int column = value.column;
  Phrase body{Phrase::Kind::block, "", column, {{Phrase::Kind::result, "", column}}};
  body.parts[0].parts.push_back(std::move(value));
  return body;
}

Phrase assigned(const Token& name, Phrase value) {
  Phrase all{
      Phrase::Kind::assignment, "=", name.column, {{Phrase::Kind::name, name.text, name.column}}};
  all.parts.push_back(std::move(value));
  return all;
}

}  // namespace

Script Grammar::script() {
  bool is_in_values = false;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    is_in_values |= sees("with", i) && sees("=", i + 2);
    if (is_in_values && sees("=", i + 1)) parameters_.insert(peek(i).text);
  }
  Script all{block(0), {}};
  if (all.body.parts.empty()) fail(peek(), "the expression is empty");
  while (take(all.parameters.empty() ? "with" : "with ,")) {
    const Token& name = peek();
    all.parameters.push_back({Kind::keyword, take_name(), name.column});
    expect("=");
    all.parameters.back().parts.push_back(choice());
  }
  if (peek().kind != Token::Kind::end) fail_unexpected();
  return all;
}

/// The statements up to a line that is indented less. With a negative indent, up to the line's end.
Phrase Grammar::block(int indent) {
  Phrase all{Kind::block, "", peek().column};
  for (bool is_first = true;; is_first = false) {
    bool is_separated = is_first;
    // A comma may be left from the list that the text was cut from.
    const auto is_idle_comma = [&] {
      return sees(",") && (is_matlab_ || peek(1).kind == Token::Kind::end || sees("with", 1));
    };
    for (; sees(";") || is_idle_comma(); is_separated = true) take();
    const Token& token = peek();
    if (token.kind == Token::Kind::end || sees("else elif elseif end endif endfor endfunction") ||
        (sees("with") && sees("=", 2)) ||
        (token.indent >= 0 && (indent < 0 || token.indent < indent)))
      return all;
    if (token.indent >= 0) indent_ = token.indent;
    if (token.indent < 0 && !is_separated) fail_unexpected();
    statement(all.parts);
  }
}

/// The block after a colon.
Phrase Grammar::suite() {
  const Deeper deeper(*this);
  expect(":");
  const int outer = indent_;
  if (peek().indent >= 0 && peek().indent <= outer) fail(peek(), "this line should be indented");
  Phrase inner = block(peek().indent);
  indent_ = outer;
  return inner;
}

void Grammar::skip_until(std::string_view signs) {
  while (peek().kind != Token::Kind::end && peek().indent < 0 && !sees(signs))
    next_ += closing(0) + 1;
  next_ = std::min(next_, tokens_.size() - 1);
}

void Grammar::statement(std::vector<Phrase>& statements) {
  const Token& token = peek();
  const bool is_named = peek(1).kind == Token::Kind::name;
  // None of these changes a value.
  if (token.kind == Token::Kind::text || sees("assert pass super") || (sees("@") && is_named)) {
    take();
    return skip_until(";");
  }
  if (sees("import from") && is_named) return imports(statements);
  if (sees("class with") && is_named) {
    take();
    skip_until(":");
    for (Phrase& inner : suite().parts) statements.push_back(std::move(inner));
  } else if (sees("def") && is_named) {
    statements.push_back(definition());
  } else if (sees("function") && (is_named || (is_matlab_ && sees("[", 1)))) {
    statements.push_back(matlab_function());
  } else if (sees("if for") && is_matlab_) {
    statements.push_back(matlab_control());
  } else if (sees("if")) {
    statements.push_back(branch());
  } else if (take("for")) {
    Phrase loop{Kind::repetition, take_name(), token.column, std::vector<Phrase>(2)};
    expect("in");
    loop.parts[1] = choice();
    loop.parts[0] = suite();
    statements.push_back(std::move(loop));
  } else if (take("return")) {
    statements.push_back(std::move(returning(expression()).parts[0]));
  } else {
    statements.push_back(assignment_or_value());
  }
}

void Grammar::imports(std::vector<Phrase>& statements) {
  const auto dotted = [&] {
    std::string path = take_name();
    while (take(".")) path += "." + take_name();
    return path;
  };
  const std::string package = take("from") ? dotted() + "." : "";
  expect("import");
  do {
    const int column = peek().column;
    const std::string path = take("*") ? "*" : dotted();
    statements.push_back({Kind::import,
                          take("as") ? take_name() : path,
                          column,
                          {{Kind::text, package + path, column}}});
  } while (take(","));
}

Phrase Grammar::definition() {
  take();
  const Token& name = take();
  defined_.insert(name.text);
  if (!sees("(")) expect("(");
  Phrase function{Kind::function, "", name.column, items(&Grammar::parameter)};
  skip_until(":");
  function.parts.push_back(suite());
  return assigned(name, std::move(function));
}

/// function y = f(x) … end, where Octave also writes endfunction.
Phrase Grammar::matlab_function() {
  const Deeper deeper(*this);
  take();
  const bool has_brackets = take("[");
  const Token& output = take();
  if (has_brackets && !take("]")) fail(peek(), "the function must have one output");
  expect("=");
  const Token& name = take();
  if (!sees("(")) expect("(");
  Phrase function{Kind::function, "", name.column, items(&Grammar::parameter)};
  function.parts.push_back(block(0));
  function.parts.back().parts.push_back(
      returning({Kind::name, output.text, output.column}).parts[0]);
  take("end endfunction");
  return assigned(name, std::move(function));
}

/// if … elseif … else … end, or for i = 1:3 … end
Phrase Grammar::matlab_control() {
  const Deeper deeper(*this);
  const Token& word = take();
  if (word.text == "for") {
    Phrase counter = argument();
    if (counter.kind != Kind::keyword) fail(word, "write for i = 1:3");
    Phrase loop{
        Kind::repetition, counter.text, word.column, {block(0), std::move(counter.parts[0])}};
    if (!take("endfor")) expect("end");
    return loop;
  }
  Phrase all{Kind::branch, "", word.column, {choice(), block(0), {Kind::block}}};
  if (sees("elseif")) {
    all.parts[2].parts.push_back(matlab_control());
    return all;
  }
  if (take("else")) all.parts[2] = block(0);
  if (!take("endif")) expect("end");
  return all;
}

Phrase Grammar::branch() {
  const Deeper deeper(*this);
  Phrase all{Kind::branch, "", take().column};
  all.parts.push_back(choice());
  all.parts.push_back(suite());
  all.parts.push_back({Kind::block});
  // An else that is indented less belongs to an outer if.
  if (peek().indent >= 0 && peek().indent < indent_) return all;
  if (sees("elif")) {
    all.parts[2].parts.push_back(branch());
  } else if (take("else")) {
    all.parts[2] = suite();
  }
  return all;
}

Phrase Grammar::assignment_or_value() {
  const Token& name = peek();
  if (lower_case(name.text) == "y" && sees("~", 1)) {
    next_ += 2;
    return assigned(name, expression());
  }
  // f(x) = …
  if (name.kind == Token::Kind::name && sees("(", 1) && sees("=", closing(1) + 1) &&
      !(is_matlab_ && depth_ > 0)) {
    defined_.insert(take().text);
    Phrase function{Kind::function, "", name.column, items(&Grammar::parameter)};
    take();
    function.parts.push_back(returning(expression()));
    return assigned(name, std::move(function));
  }
  // Where a function is stored does not matter: models{2} = @(x) …
  std::size_t ahead = 1;
  while (sees(". { [", ahead)) ahead = sees(".", ahead) ? ahead + 2 : closing(ahead) + 1;
  if (ahead > 1 && name.text != "self" && sees("=", ahead) && sees("@ lambda", ahead + 1)) {
    next_ += ahead + 1;
    return assigned(
        {name.kind, name.text + " at column " + std::to_string(name.column), name.column},
        expression());
  }
  // a, b = x[0], x[1]
  for (ahead = 0; peek(ahead).kind == Token::Kind::name && sees(",", ahead + 1);) ahead += 2;
  const bool unpacks = ahead > 0 && sees("=", ahead + 1) && !is_matlab_;
  const auto several = [&] {
    Phrase list{Kind::list, "(", peek().column, {expression()}};
    while (unpacks && take(",")) list.parts.push_back(expression());
    return list.parts.size() == 1 ? list.parts[0] : list;
  };
  Phrase target = several();
  if (target.kind == Kind::name && take(":")) skip_until("=");
  const Token& sign = peek();
  if (!take("= += -= *= /= **=")) {
    Phrase last = std::move(returning(std::move(target)).parts[0]);
    last.text = "bare";
    return last;
  }
  Phrase all{Kind::assignment, sign.text, sign.column};
  all.parts.push_back(std::move(target));
  all.parts.push_back(several());
  if (all.parts[1].kind == Kind::function || !is_index_name(all.parts[0].text))
    defined_.insert(all.parts[0].text);
  return all;
}

/// lambda x: …, @(x) …, x -> … or (x, y) -> …. By itself, lambda may name a parameter.
bool Grammar::function_follows() const {
  if (sees("lambda")) return peek(1).kind == Token::Kind::name && sees(": , =", 2);
  return (sees("@") && sees("(", 1)) || (peek().kind == Token::Kind::name && sees("->", 1)) ||
         (sees("(") && sees("->", closing(0) + 1));
}

Phrase Grammar::anonymous_function() {
  const Deeper deeper(*this);
  Phrase function{Kind::function, "", peek().column};
  if (take("lambda")) {
    do {
      const int column = peek().column;
      function.parts.push_back({Kind::keyword, take_name(), column});
      if (take("=")) function.parts.back().parts.push_back(choice());
    } while (take(","));
    expect(":");
  } else {
    const bool has_arrow = !take("@");
    function.parts = sees("(") ? items(&Grammar::parameter) : std::vector{parameter()};
    if (has_arrow) expect("->");
  }
  function.parts.push_back(returning(expression()));
  return function;
}

/// A name, with any annotation and default. The name of *args, **kwargs and self is empty.
Phrase Grammar::parameter() {
  Phrase all{Kind::keyword, "", peek().column};
  if (take("* ** / self")) {
    skip_until(", )");
    return all;
  }
  all.text = take_name();
  if (take(":")) skip_until("= , )");
  if (take("=")) all.parts.push_back(expression());
  return all;
}

}  // namespace gegen::syntax
