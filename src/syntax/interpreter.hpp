#pragma once

#include <deque>
#include <map>
#include <set>

#include "syntax/functions.hpp"
#include "syntax/phrase.hpp"
#include "syntax/variables.hpp"

namespace gegen::syntax {

/// Runs a script on a symbolic input, as its own language would on numbers. What that language
/// would take in another sense, such as a sum over an axis of unknown length, is refused.
class Interpreter {
 public:
  Interpreter(std::string_view source, const Vocabulary& vocabulary);

  /// Throws InputError.
  [[nodiscard]] Expr expression_of(const Script& script);

 private:
  using Kind = Phrase::Kind;
  struct Scope;
  struct Arguments;

  /// What a phrase stands for.
  struct Meaning {
    /// `sample` counts through the samples.
    enum class Type { none, number, truth, infinity, text, list, array, function, sample };
    Type type = Type::none;
    Expr value = nullptr;             ///< A truth has 0 or 1, and an infinity its sign.
    std::vector<Meaning> items = {};  ///< Arithmetic acts on each of an array, and not on a list.
    std::string text = {};            ///< Also the name of a function of the language.
    std::string prefix = {};          ///< That function's module.
    const Phrase* definition = nullptr;  ///< Of any other function.
    Scope* scope = nullptr;
    std::shared_ptr<const Arguments> settings = {};  ///< Of a layer, as in nn.ELU(0.5).

    int axis = 0;  ///< On which a list has its entries, if the other holds the samples.

    [[nodiscard]] bool has_items() const { return type == Type::list || type == Type::array; }
  };
  using Type = Meaning::Type;

  struct Arguments {
    std::vector<Meaning> values;
    std::vector<std::pair<std::string, Meaning>> keywords = {};
    int column = 0;
    /// Whether changing the first in place would show elsewhere.
    bool first_is_shared = false;
  };

  struct Binding {
    Meaning meaning;
    bool is_read = false;
    bool is_assigned = false;  ///< By a statement, and not as an argument.
    bool is_shared = false;    ///< The caller has the same array.
    Expr mask = nullptr;       ///< If it holds only some samples, their condition.
  };
  struct Scope {
    Scope* outer = nullptr;
    std::map<std::string, Binding> names = {};
  };
  using Statements = std::vector<const Phrase*>;

  [[noreturn]] void fail(int column, const std::string& cause) const;
  [[nodiscard]] int column_of(const Phrase& phrase) const {
    return site_ > 0 ? site_ : phrase.column;
  }
  void count_step(int column);
  [[nodiscard]] static Meaning of(Expr value) { return {Type::number, std::move(value)}; }
  [[nodiscard]] Expr scalar(const Meaning& meaning, int column) const;
  [[nodiscard]] std::int64_t whole(const Meaning& meaning, int column,
                                   const std::string& what) const;
  [[nodiscard]] static bool is_constant(const Meaning& meaning);
  [[nodiscard]] Expr built(Op op, std::vector<Expr> args, int column) const;

  // interpreter.cpp
  Meaning meaning(const Phrase& phrase, Scope& scope);
  Meaning chain(const Phrase& phrase, Scope& scope);
  [[nodiscard]] bool is_exclusive_or(const Meaning& a, const Meaning& b, const Phrase& link) const;
  Meaning choice(const Phrase& phrase, Scope& scope);
  Meaning prefixed(const std::string& sign, const Meaning& operand, int column);
  Meaning combined(const std::string& sign, const Meaning& a, const Meaning& b, int column);
  Meaning compared(const std::string& sign, const Meaning& a, const Meaning& b, int column);
  Meaning logical(const std::string& sign, const Meaning& a, const Meaning& b, int column);
  Meaning chosen(const Meaning& condition, const Meaning& a, const Meaning& b, int column);

  // interpreter_names.cpp
  static Binding* find_binding(const std::string& name, Scope& scope);
  Meaning named(const Phrase& phrase, Scope& scope);
  std::optional<Meaning> given(const std::string& name, int column);
  Meaning free_name(const std::string& name, int column);
  Meaning member(const Phrase& phrase, Scope& scope);
  std::optional<std::string> module_of(const Phrase& phrase, Scope& scope);
  void survey(const Phrase& phrase);

  // interpreter_lists.cpp
  Meaning each(const std::vector<Meaning>& operands, int column,
               const std::function<Meaning(const std::vector<Meaning>&)>& apply);
  void require_mask(const Expr& mask, int column);
  Meaning subscripted(const Phrase& phrase, Scope& scope);
  Meaning sliced(const Meaning& owner, const Phrase& slice, Scope& scope);
  Meaning entry(const Meaning& owner, std::int64_t position, int column);
  Meaning counted(std::int64_t first, std::int64_t end, std::int64_t step, int column) const;
  std::vector<Meaning> items_of(const Meaning& list, int column) const;
  static constexpr std::int64_t all_axes = 2;
  /// The keyword axis or dim, or else the argument at this position.
  [[nodiscard]] std::optional<std::int64_t> axis_in(const Arguments& arguments,
                                                    std::size_t position) const;
  void require_axis_of_entries(const std::string& name, const Arguments& arguments,
                               std::int64_t axis) const;
  Meaning reduced(const std::string& name, const std::string& prefix, Arguments arguments);
  Meaning folded(const std::string& name, const std::vector<Meaning>& items, int column);

  // interpreter_calls.cpp
  Meaning call(const Phrase& phrase, Scope& scope);
  Meaning callee_of(const Phrase& callee, Scope& scope, std::optional<Meaning>& owner);
  Arguments arguments_of(const Phrase& call, const std::optional<Meaning>& owner,
                         const Meaning& function, Scope& scope);
  void require_real(const Meaning& array, int column) const;
  Meaning converted(const Meaning& value, const Phrase& type);
  std::optional<Meaning> shape_call(const Phrase& phrase, const std::optional<Meaning>& owner,
                                    Scope& scope);
  Meaning applied(const Meaning& function, Arguments arguments);
  Meaning defined_call(const Phrase& definition, Scope* outer, const std::string& name,
                       Arguments arguments);
  Meaning shorthand_call(const Shorthand& shorthand, const std::string& name, Arguments arguments);
  void drop_idle_keywords(Arguments& arguments) const;
  void require_count(const std::string& name, const Arguments& arguments, std::size_t least,
                     std::size_t most) const;

  // interpreter_builtins.cpp
  Meaning built_in(const std::string& name, const std::string& prefix, Arguments arguments);
  Meaning polynomial(Op op, const std::string& name, Arguments arguments);
  Meaning law(const std::string& name, const std::string& prefix, Arguments arguments);
  Meaning by_cases(const std::string& name, const Arguments& arguments);
  std::optional<Meaning> special_call(const std::string& name, const Arguments& arguments);

  // interpreter_statements.cpp
  std::optional<Meaning> run(Statements statements, Scope& scope, bool is_whole_text);
  bool begins_loop_over_samples(const Phrase& loop, Scope& scope);
  void assign(const Phrase& statement, Scope& scope);
  void spoil_views_of(const std::string& name);
  void bind_name(const Phrase& name, Meaning meaning, Scope& scope);
  Meaning last_definition(Scope& scope);
  Meaning on_the_input(const Meaning& function);
  Meaning with_defaults(const Phrase& definition, Scope& scope,
                        const std::vector<const Phrase*>& inputs);
  Meaning input(const Phrase& parameter, std::optional<std::int64_t> position);

  std::string_view source_;
  const Vocabulary& vocabulary_;
  FreeNames free_names_;
  std::deque<Scope> scopes_;
  std::map<const Shorthand*, Phrase> parsed_;
  std::map<std::string, Meaning> parameters_;
  std::set<std::string> unread_parameters_;
  std::set<std::string> bound_names_;
  std::map<std::string, std::string> arrays_;  ///< For names that share one, its first name.
  std::set<std::string> spoiled_;              ///< Those whose array was changed through another.
  std::set<std::string> bare_names_;           ///< Those that occur other than before a dot.
  std::map<std::string, std::string> imports_;
  std::set<std::string> libraries_;                          ///< Of all the prefixes in the text.
  std::set<int> drawn_;                                      ///< The columns of the laws.
  std::optional<std::pair<std::size_t, std::size_t>> axis_;  ///< Of the subscripts, and how many.
  Expr mask_;                                                ///< While y[mask] = … is read.
  const Phrase* last_call_ = nullptr;  ///< One whose value is returned as it is.
  int site_ = 0;                       ///< Within a shorthand, the column of its call.
  bool is_assigning_ = false;
  bool has_cast_to_whole_ = false;
  int depth_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace gegen::syntax
