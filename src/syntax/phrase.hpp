#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gegen::syntax {

/// A part of the text as it was written, before any name has a meaning.
struct Phrase {
  enum class Kind {
    absent,
    number,
    name,
    text,
    chain,      ///< An operand, then links: a + b − c.
    link,       ///< The sign `text` and its operand. A product without a sign has none.
    prefix,     ///< The sign `text` before its operand. Bars are the sign "|".
    call,       ///< The function, then its arguments.
    keyword,    ///< The argument or parameter `text`, with its value if it has one.
    member,     ///< The name `text` after a dot, behind its owner.
    subscript,  ///< The owner, then a position for each axis.
    slice,      ///< From, to and step, each of which may be absent.
    range,      ///< From and to, both included.
    list,
    choice,    ///< The condition, the value if it holds, and the value if not.
    function,  ///< Its parameters, as keywords, and last its body, a block.
    loop,      ///< The list of a term, with `text` running through the second part.
    // Statements:
    block,
    assignment,  ///< The target and the value. `text` is "=", "+=" and so on.
    branch,      ///< The condition and two blocks.
    repetition,  ///< A block, with `text` running through the second part.
    result,
    import,  ///< The name `text` stands for the module or function of its part.
  };
  Kind kind = Kind::absent;
  std::string text = {};
  int column = 0;
  std::vector<Phrase> parts = {};
  /// For the link ^: whether no arithmetic touches it, so that its precedence does not matter.
  bool is_bracketed = false;
};

/// A whole text: its statements, and the values of its parameters, as keywords.
struct Script {
  Phrase body;
  std::vector<Phrase> parameters;
};

/// "He_3" and "He3" are the stem "He" with the subscript 3.
struct SplitName {
  std::string stem;
  std::optional<std::int64_t> subscript;
};
[[nodiscard]] SplitName split_subscript(const std::string& name);

/// Whether it is g, z or x, in any letter case and with any subscript.
[[nodiscard]] bool is_index_name(const std::string& name);

}  // namespace gegen::syntax
