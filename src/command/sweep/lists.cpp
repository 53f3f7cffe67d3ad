#include "command/sweep/lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/checks.hpp"
#include "calculus/exact_value.hpp"
#include "core/ascii.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "gegen/errors.hpp"

namespace gegen::command {
namespace {

using numeric::Integer;
using numeric::Rational;

bool is_in_name(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return ascii::is_letter_or_digit(byte) || c == '_' || byte >= 0x80;
}

/// What follows the last place, outside brackets, at which this whole word stands.
std::optional<std::string> text_after_word(std::string_view text, std::string_view word) {
  const auto parts = split_outside_brackets(text, word);
  for (std::size_t i = parts.size() - 1; i > 0; --i)
    if ((parts[i - 1].empty() || !is_in_name(parts[i - 1].back())) &&
        (parts[i].empty() || !is_in_name(parts[i].front())))
      return join({parts.begin() + static_cast<std::ptrdiff_t>(i), parts.end()}, word);
  return std::nullopt;
}

/// A decimal where one is exact, and else a fraction.
std::string text_of_rational(const Rational& number) {
  Integer rest = number.get_den();
  const auto twos = mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), Integer(2).get_mpz_t());
  const auto fives = mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), Integer(5).get_mpz_t());
  if (rest != 1 || number == 0) return number.get_str();
  const auto places = static_cast<long>(std::max(twos, fives));
  std::string digits = Rational(abs(number) * numeric::pow(Rational(10), places)).get_str();
  const long exponent = std::ssize(digits) - 1 - places;
  const std::string sign = number < 0 ? "-" : "";
  if (exponent < -5 || exponent > 18) {
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.size() > 1) digits.insert(1, ".");
    return fmt::format("{}{}e{}", sign, digits, exponent);
  }
  if (exponent < 0) digits.insert(0, -exponent, '0');
  if (places > 0) digits.insert(digits.size() - places, ".");
  return sign + digits;
}

struct TypedConstant {
  std::string text;
  std::optional<Rational> rational = {};
  std::optional<double> number = {};
};

/// It has no number if it is no constant, or out of the range of a double.
TypedConstant read_constant(std::string_view typed) {
  TypedConstant constant{std::string(trim(typed))};
  if (read_real_number(constant.text)) constant.text = join(split(constant.text, "_"), "");
  try {
    const auto exact = calculus::exact_value(api::checked_constant(constant.text));
    if (!exact) return constant;
    constant.rational = exact->rational();
    // Far more than a double holds, so that terms may cancel.
    constexpr long bits = 1024;
    const auto ball = exact->real(bits);
    const double number = ball.to_double();
    if (exact->is_plain_zero() || (std::isnormal(number) && !ball.contains_zero()))
      constant.number = number;
    if (constant.rational && constant.number)
      constant.number = read_real_number(text_of_rational(*constant.rational)).value_or(number);
  } catch (const InputError&) {  // The command that gets the text says what is wrong with it.
  } catch (const NotReached&) {
  }
  return constant;
}

std::vector<std::string> parts_of_range(std::string_view item) {
  if (text_after_word(item, "lambda")) return {std::string(item)};
  return split_outside_brackets(join(split_outside_brackets(item, ".."), ":"), ":");
}

[[noreturn]] void refuse_range(const std::string& name, const std::string& item,
                               const std::string& cause) {
  throw InputError(fmt::format(
      "{}: the range '{}' {}. A range is FIRST:LAST:STEP, as in 0:2:0.1, 1..8 or 1e-3:1:x10", name,
      item.substr(0, 60), cause));
}

/// MATLAB's 0:0.1:2 would silently be the single value 0.
constexpr const char* steps_past_its_end = "passes its end with the first step";

void append_exact_range(const std::string& name, const std::string& item, std::size_t most,
                        std::vector<ListEntry>& entries) {
  const auto parts = parts_of_range(item);
  const std::string_view typed_step = parts.size() == 3 ? trim(parts[2]) : "1";
  const bool geometric = typed_step.starts_with('x') || typed_step.starts_with('*');
  const TypedConstant first = read_constant(parts[0]);
  const TypedConstant last = read_constant(parts[1]);
  const TypedConstant step = read_constant(typed_step.substr(geometric ? 1 : 0));
  if (parts.size() > 3 || !first.number || !last.number || !step.number)
    refuse_range(name, item, "is not made of two or three numbers");
  const bool is_rational = first.rational && step.rational;
  // Rounding may leave the last point just outside.
  double steps = 1e-9 + (geometric ? std::log(*last.number / *first.number) / std::log(*step.number)
                                   : (*last.number - *first.number) / *step.number);
  if (!geometric && is_rational && last.rational && *step.rational != 0)
    steps = Rational((*last.rational - *first.rational) / *step.rational).get_d();
  if (!(steps >= 0) || std::isinf(steps)) refuse_range(name, item, "never reaches its end");
  if (steps < 1 && first.number != last.number) refuse_range(name, item, steps_past_its_end);
  if (steps + static_cast<double>(entries.size()) >= static_cast<double>(most))
    throw InputError(fmt::format("{}: a sweep is limited to {} rows", name, most));
  for (int i = 0; i <= static_cast<int>(steps); ++i) {
    const double number =
        geometric ? *first.number * std::pow(*step.number, i) : *first.number + i * *step.number;
    // Beyond this, a power such as 1.01^900 is shorter and clearer as it stands.
    constexpr std::size_t longest_decimal = 40;
    constexpr int highest_power = 700;
    std::string text;
    if (is_rational && (!geometric || i <= highest_power))
      text =
          text_of_rational(geometric ? Rational(*first.rational * numeric::pow(*step.rational, i))
                                     : Rational(*first.rational + i * *step.rational));
    if (!text.empty() && (!geometric || text.size() <= longest_decimal)) {
      entries.push_back({text, read_real_number(text).value_or(number)});
    } else if (i == 0) {
      entries.push_back({first.text, first.number});
    } else if (geometric) {
      entries.push_back({fmt::format("({})*({})^{}", first.text, step.text, i), number});
    } else {
      const std::string start = first.rational == 0 ? "" : "(" + first.text + ") + ";
      entries.push_back({fmt::format("{}{}*({})", start, i, step.text), number});
    }
  }
}

/// A comma may end a list, and makes one of a single entry.
std::vector<std::string> items_of_list(const std::string& name, std::string_view text,
                                       std::size_t most, List& list) {
  auto items = split_formulas(text);
  list.is_swept = items.size() > 1;
  if (!list.is_swept) return items;
  if (items.back().empty()) items.pop_back();
  if (std::ranges::count(items, "") > 0) throw InputError(name + ": the list has an empty entry");
  if (items.size() > most)
    throw InputError(fmt::format("{}: a sweep is limited to {} rows", name, most));
  return items;
}

/// These are rounded along a range such as 10:100:x1.5, as in the options that are always lists.
List read_whole_numbers(const Option& option, const std::string& name, const std::string& text) {
  List list;
  for (const std::string& item : items_of_list(name, text, most_rows, list)) {
    const auto parts = parts_of_range(item);
    if (parts.size() == 1) {
      list.entries.push_back({item, read_real_number(item)});
      continue;
    }
    list.is_swept = true;
    const auto numbers =
        Request({option}, {{option.name, item}}).integers(option.name, 0, limits::dimension);
    if (numbers.size() == 1 && numbers[0] != read_whole_number(parts[1]))
      refuse_range(name, item, steps_past_its_end);
    if (list.entries.size() + numbers.size() > most_rows)
      throw InputError(fmt::format("{}: a sweep is limited to {} rows", name, most_rows));
    for (const std::int64_t number : numbers)
      list.entries.push_back({std::to_string(number), static_cast<double>(number)});
  }
  return list;
}

/// A law of one number takes a list or a range of them: "student:3,5", "sparse:0.1:0.5:0.1".
void append_laws(const std::string& name, const std::string& item, List& list) {
  for (const std::string law : {"student:", "sparse:"}) {
    const bool goes_on = !list.entries.empty() && list.entries.back().text.starts_with(law) &&
                         read_constant(parts_of_range(item)[0]).number;
    if (!goes_on && !item.starts_with(law)) continue;
    const List numbers = read_constants(name, goes_on ? item : item.substr(law.size()),
                                        most_rows - std::min(list.entries.size(), most_rows - 1));
    list.is_swept |= numbers.is_swept;
    for (const ListEntry& number : numbers.entries) list.entries.push_back({law + number.text});
    return;
  }
  list.entries.push_back({item});
}

/// What follows a comma and is no name belongs to the name before it: "generators:(1,2),(1,2,3)" is
/// one group, and "blocks:2,4" are two.
List read_names(const std::string& name, const std::string& text) {
  List list;
  for (const std::string& item : items_of_list(name, text, most_rows, list)) {
    const std::string last = list.entries.empty() ? "" : list.entries.back().text;
    const auto colon = last.find(':');
    if (colon == std::string::npos || ascii::is_letter(item[0])) {
      list.entries.push_back({item});
    } else if (lower_case(last).starts_with("generators")) {
      list.entries.back().text += "," + item;
    } else {
      list.entries.push_back({last.substr(0, colon + 1) + item});
    }
  }
  list.is_swept = list.entries.size() > 1 || trim(text).ends_with(',');
  return list;
}

}  // namespace

Node ListEntry::datum() const {
  if (!number) return text;
  if (const auto whole = read_whole_number(text); whole && static_cast<double>(*whole) == *number)
    return *whole;
  return *number;
}

Node ListEntry::cell() const {
  const std::string digits = text.substr(0, text.find_first_of("eE"));
  const bool is_short_decimal =
      digits.size() <= 16 && text.find_first_of("/^*") == std::string::npos;
  return read_whole_number(text) || (is_short_decimal && read_real_number(text)) ? datum() : text;
}

std::vector<std::string> split_outside_brackets(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  while (!text.empty()) {
    if (depth == 0 && text.starts_with(separator)) {
      parts.emplace_back();
      text.remove_prefix(separator.size());
      continue;
    }
    const char c = text.front();
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    parts.back() += c;
    text.remove_prefix(1);
  }
  return parts;
}

bool is_assignment(std::string_view text) {
  const auto equals = text.find('=');
  if (equals == std::string_view::npos || text.substr(equals).starts_with("==")) return false;
  const auto name = trim(text.substr(0, equals));
  return !name.empty() && std::ranges::all_of(name, is_in_name);
}

std::vector<std::string> split_formulas(std::string_view text) {
  std::vector<std::string> formulas;
  bool among_arguments = false;
  bool among_parameters = false;
  for (const std::string& part : split_outside_brackets(text, ",")) {
    if (among_arguments || (among_parameters && is_assignment(part))) {
      formulas.back() += "," + part;
    } else {
      formulas.push_back(part);
      among_parameters = false;
    }
    // A lambda that follows an operator or stands alone is a name.
    const auto head = text_after_word(part, "lambda");
    const bool opens = head && !trim(*head).empty() && is_in_name(trim(*head).front()) &&
                       !trim(*head).starts_with("with ");
    if (opens || among_arguments)
      among_arguments = split_outside_brackets(opens ? *head : part, ":").size() == 1;
    among_parameters = among_parameters || text_after_word(part, "with");
  }
  for (auto& formula : formulas) formula = std::string(trim(formula));
  return formulas;
}

List read_constants(const std::string& name, std::string_view text, std::size_t most) {
  List list;
  for (const std::string& item : items_of_list(name, text, most, list)) {
    if (parts_of_range(item).size() > 1) {
      list.is_swept = true;
      append_exact_range(name, item, most, list.entries);
    } else {
      const TypedConstant constant = read_constant(item);
      list.entries.push_back({constant.text, constant.number});
    }
  }
  return list;
}

List read_list(const Option& option, const std::string& text) {
  using Takes = Option::Takes;
  const std::string name =
      option.letter != 0 ? std::string{'-', option.letter} : "--" + option.name;
  List list;
  if (option.takes < Takes::formula || text.find_first_of(",:.") == std::string::npos) {
    list.entries = {{text}};
  } else if (option.takes == Takes::name) {
    list = read_names(name, text);
  } else if (option.takes == Takes::whole) {
    list = read_whole_numbers(option, name, text);
  } else if (option.takes >= Takes::constant) {
    list = read_constants(name, text);
  } else {
    for (std::string& item : items_of_list(name, text, most_rows, list)) {
      if (option.takes == Takes::input_law) {
        append_laws(name, item, list);
      } else {
        list.entries.push_back({std::move(item)});
      }
    }
  }
  if (!list.is_swept) list.entries = {{text}};
  return list;
}

std::string evaluated(const std::string& text, bool may_round) {
  if (read_real_number(text)) return text;
  const TypedConstant constant = read_constant(text);
  if (constant.rational)
    if (auto exact = text_of_rational(*constant.rational); read_real_number(exact)) return exact;
  return may_round && constant.number ? fmt::format("{}", *constant.number) : text;
}

}  // namespace gegen::command
