// Subscripts, lists of a known length, and sums over them.

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "syntax/conditions.hpp"
#include "syntax/interpreter.hpp"

namespace gegen::syntax {

/// Applies an operation entry by entry. A single value goes with every entry.
auto Interpreter::each(const std::vector<Meaning>& operands, int column,
                       const std::function<Meaning(const std::vector<Meaning>&)>& apply)
    -> Meaning {
  count_step(column);
  std::optional<std::size_t> length;
  for (const Meaning& operand : operands) {
    if (!operand.has_items()) continue;
    const std::size_t own = operand.items.size();
    if (own != 1 && length.value_or(1) != 1 && own != length)
      fail(column, "the lists differ in length");
    if (length.value_or(1) == 1) length = own;
  }
  if (!length) return apply(operands);
  Meaning all{.type = Type::array};
  for (const Meaning& operand : operands) all.axis = std::max(all.axis, operand.axis);
  for (std::size_t i = 0; i < *length; ++i) {
    std::vector<Meaning> entries;
    for (const Meaning& x : operands) {
      entries.push_back(x.has_items() ? x.items[x.items.size() == 1 ? 0 : i] : x);
      if (entries.back().items.size() > 1) fail(column, "a matrix can only be taken by its rows");
    }
    all.items.push_back(each(entries, column, apply));
  }
  return all;
}

auto Interpreter::items_of(const Meaning& list, int column) const -> std::vector<Meaning> {
  if (list.has_items()) return list.items;
  free_names_.require_values(scalar(list, column));
  fail(
      column,
      "this needs a list of known length, such as z[:3], [g1, g2] or sum(g_i, i=1..3); the norm of "
      "the input is r");
}

auto Interpreter::counted(std::int64_t first, std::int64_t end, std::int64_t step, int column) const
    -> Meaning {
  const double count = step == 0 ? HUGE_VAL : (1.0 * end - 1.0 * first) / step;
  if (count > limits::tree_height || std::abs(1.0 * first) + std::abs(1.0 * step) > limits::samples)
    fail(column,
         "the range is too long: the limit is " + std::to_string(limits::tree_height) + " terms");
  Meaning all{.type = Type::array};
  for (std::int64_t k = 0; k < count; ++k) all.items.push_back(of(number(first + k * step)));
  return all;
}

auto Interpreter::entry(const Meaning& owner, std::int64_t position, int column) -> Meaning {
  if (owner.has_items()) {
    const auto size = std::ssize(owner.items);
    if (position >= size || position < -size) fail(column, "the subscript is past the list's end");
    return owner.items[position < 0 ? position + size : position];
  }
  const FreeName* name = free_names_.behind(owner.value);
  if (name == nullptr || name->subscript)
    fail(column, "ambiguous: only the variable or a list takes a subscript; write * for a product");
  if (position < 0) fail(column, "a subscript must not be negative, as the length is not known");
  if (auto known = given(name->stem + std::to_string(position), column);
      known && !vocabulary_.indices)
    return *known;
  return of(free_names_.mark({name->stem, name->role, position, true, column}));
}

auto Interpreter::sliced(const Meaning& owner, const Phrase& slice, Scope& scope) -> Meaning {
  const int column = column_of(slice);
  const auto size = std::ssize(owner.items);
  const auto part = [&](std::size_t i, std::int64_t fallback) {
    if (slice.parts[i].kind == Kind::absent) return fallback;
    const auto at = whole(meaning(slice.parts[i], scope), column, "the end of a slice");
    if (i == 2 || !owner.has_items()) return at;
    return std::clamp<std::int64_t>(at < 0 ? at + size : at, 0, size);
  };
  // MATLAB counts from 1, and includes the end.
  const bool is_matlab = libraries_.contains("matlab") && site_ == 0;
  if (is_matlab && (owner.has_items() || slice.parts[2].kind != Kind::absent))
    fail(column, "write this range as a list: [x(:,1), x(:,2)]");
  const std::int64_t end = part(1, owner.has_items() ? size : -1);
  if (end < 0) fail(column, "a slice needs its end, as in z[:3]: the length is not known");
  const std::int64_t step = part(2, 1);
  if (step < 1) fail(column, "the step of a slice must be positive");
  if (!owner.has_items() && !is_matlab) free_names_.count_from_zero();
  Meaning all =
      counted(part(0, 0), std::min(end, limits::samples) + (is_matlab ? 1 : 0), step, column);
  for (Meaning& item : all.items) item = entry(owner, whole(item, column, "a subscript"), column);
  return all;
}

/// x[mask] may go into y[mask], and on its way there into a variable.
void Interpreter::require_mask(const Expr& mask, int column) {
  if (!mask_ && is_assigning_) mask_ = mask;
  if (!mask_ || !same(mask, mask_))
    fail(column, "a condition as a subscript drops samples; write where(condition, a, b)");
}

/// The other axes run over the samples, and must be whole: x[:, 1], x[..., 1] or x[1, :].
auto Interpreter::subscripted(const Phrase& phrase, Scope& scope) -> Meaning {
  const int column = column_of(phrase);
  Meaning owner = meaning(phrase.parts[0], scope);
  const Phrase* position = nullptr;
  std::pair<std::size_t, std::size_t> axis{0, 0};
  for (std::size_t i = 1; i < phrase.parts.size(); ++i) {
    const Phrase& part = phrase.parts[i];
    if (is_one_of(part.text, "None newaxis")) continue;
    ++axis.second;
    if (part.kind == Kind::slice &&
        std::ranges::count(part.parts, Kind::absent, &Phrase::kind) == 3)
      continue;
    if (const Binding* counter = part.kind == Kind::name ? find_binding(part.text, scope) : nullptr;
        counter != nullptr && counter->meaning.type == Type::sample)
      continue;
    if (position != nullptr) fail(column, "only one subscript can choose the index, as in x[:, 1]");
    position = &part;
    axis.first = axis.second;
  }
  if (position == nullptr) return owner;
  const bool is_slice = position->kind == Kind::slice;
  const Meaning at = is_slice ? Meaning{} : meaning(*position, scope);
  if (at.type == Type::truth) {
    require_mask(free_names_.resolved(at.value), column);
    return owner;
  }
  if (!owner.has_items() && std::exchange(axis_, axis).value_or(axis) != axis)
    fail(column, "ambiguous: the subscripts choose the index along different axes");
  if (owner.has_items() && owner.axis == 1 && axis.first != 2 && site_ == 0)
    fail(column, "this subscript chooses among the samples; write [:, k]");
  Meaning chosen_part = is_slice
                            ? sliced(owner, *position, scope)
                            : each({at}, column, [&](const std::vector<Meaning>& x) {
                                return entry(owner, whole(x[0], column, "a subscript"), column);
                              });
  if (chosen_part.has_items() && axis.first == 2) chosen_part.axis = 1;
  return chosen_part;
}

auto Interpreter::folded(const std::string& name, const std::vector<Meaning>& items, int column)
    -> Meaning {
  if (items.empty()) {
    if (name != "sum" && name != "prod") fail(column, "the list is empty");
    return of(number(name == "sum" ? 0 : 1));
  }
  if (name == "mean")
    return combined("/", folded("sum", items, column), of(number(std::ssize(items))), column);
  if (name == "argmax" || name == "argmin") {
    // Counted from 0. Of equal values the first wins.
    const std::string beats = name == "argmax" ? ">" : "<";
    Expr position = number(0);
    for (std::size_t i = 1; i < items.size(); ++i) {
      Expr wins = number(1);
      for (std::size_t j = 0; j < items.size(); ++j)
        if (j != i)
          wins = wins *
                 scalar(compared(j < i ? beats : beats + "=", items[i], items[j], column), column);
      position = position + number(static_cast<long long>(i)) * wins;
    }
    return of(position);
  }
  const bool is_logical = is_one_of(name, "any all xor");
  const auto term = [&](const Meaning& x) -> Meaning {
    if (x.items.size() > 1) fail(column, "a matrix can only be taken by its rows");
    if (is_logical) return {Type::truth, truth_of(scalar(x, column), column)};
    return x.type == Type::truth ? of(x.value) : x;
  };
  Meaning total = term(items[0]);
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Meaning next = term(items[i]);
    total = is_logical ? logical(name == "any"   ? "|"
                                 : name == "all" ? "&"
                                                 : name,
                                 total, next, column)
            : name == "min" || name == "max"
                ? built_in(name + "imum", "", {{total, next}, {}, column})
                : combined(name == "sum" ? "+" : "*", total, next, column);
  }
  return total;
}

std::optional<std::int64_t> Interpreter::axis_in(const Arguments& arguments,
                                                 std::size_t position) const {
  const Meaning* axis = position < arguments.values.size() ? &arguments.values[position] : nullptr;
  for (const auto& [keyword, value] : arguments.keywords)
    if (is_one_of(keyword, "axis dim")) axis = &value;
  return axis != nullptr && axis->value ? whole_value(axis->value) : std::nullopt;
}

/// Subscripts such as x[:, 1] show that the arrays hold many samples, which must not be mixed.
void Interpreter::require_axis_of_entries(const std::string& name, const Arguments& arguments,
                                          std::int64_t axis) const {
  const Meaning& list = arguments.values[0];
  if (site_ > 0 || !axis_ || axis_->second != 2 || !list.has_items() || is_constant(list)) return;
  if ((axis < 0 ? axis + 2 : axis) != list.axis)
    fail(arguments.column,
         "this " + name + " would run over the samples; give it axis=" + std::to_string(list.axis));
}

auto Interpreter::reduced(const std::string& name, const std::string& prefix, Arguments arguments)
    -> Meaning {
  static const std::map<std::string, std::string> synonyms{
      {"product", "prod"}, {"summation", "sum"}, {"average", "mean"}, {"amin", "min"},
      {"amax", "max"},     {"and", "all"},       {"or", "any"}};
  const std::string kind = synonyms.contains(name)       ? synonyms.at(name)
                           : name.starts_with("reduce_") ? name.substr(name.find('_') + 1)
                                                         : name;
  const int column = arguments.column;
  const auto& values = arguments.values;
  const auto typed_axis = axis_in(arguments, 1);
  const bool has_axis = std::erase_if(arguments.keywords, [](const auto& keyword) {
                          return is_one_of(keyword.first, "axis dim");
                        }) > 0;
  require_count(name, arguments, 1, limits::indices);
  // In a library, a second argument is an axis. Only PyTorch also takes a second tensor.
  const std::string library = library_of(prefix);
  const bool takes_axis = prefix == "." || is_one_of(library, "numpy jax torch keras");
  const bool is_axis =
      values.size() == 2 && values[1].type == Type::number && is_constant(values[1]);
  const bool is_extremum = name == "min" || name == "max";
  const bool is_matlab = libraries_.contains("matlab") && site_ == 0;
  const bool gives_axis =
      has_axis || (is_axis && values[0].has_items() && (takes_axis || (is_matlab && !is_extremum)));
  if (values.size() == 1 || gives_axis) {
    const auto axis = gives_axis   ? typed_axis.value_or(all_axes) - (is_matlab ? 1 : 0)
                      : takes_axis ? all_axes
                                   : 0;
    require_axis_of_entries(name, arguments, axis);
    const auto items = items_of(values[0], column);
    if (!is_extremum || !gives_axis ||
        (library != "torch" && !(prefix == "." && libraries_.contains("torch"))))
      return folded(kind, items, column);
    // PyTorch gives the values and their positions.
    return {.type = Type::list,
            .items = {folded(kind, items, column), folded("arg" + kind, items, column)},
            .text = "values indices"};
  }
  const bool is_bare_number = is_axis && values[1].text != "tensor";
  const bool compares =
      is_extremum &&
      ((library == "torch" || prefix == ".") ? !is_bare_number : prefix.ends_with("lax"));
  if (takes_axis && !compares)
    fail(column, "the second argument of this " + name + " is an axis" +
                     (is_extremum ? "; " + name + "imum(a, b) compares two values" : ""));
  if (is_extremum && values.size() == 2) return built_in(name + "imum", "", arguments);
  if (is_axis && is_one_of(kind, "sum prod mean argmin argmax"))
    fail(column, "ambiguous: the second argument may be an axis; give " + name + " one list");
  return folded(kind, values, column);
}

}  // namespace gegen::syntax
