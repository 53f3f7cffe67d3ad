#include "syntax/parameters.hpp"

#include "core/text.hpp"
#include "gegen/errors.hpp"
#include "syntax/functions.hpp"
#include "syntax/phrase.hpp"
#include "syntax/tokens.hpp"

namespace gegen::syntax {
namespace {

std::size_t byte_at_column(std::string_view text, int column) {
  for (std::size_t byte = 0; byte < text.size(); ++byte)
    if ((static_cast<unsigned char>(text[byte]) & 0xC0U) != 0x80U && --column == 0) return byte;
  return text.size();
}

/// The first byte of the parameter's value, and the one after its last.
std::optional<std::pair<std::size_t, std::size_t>> place_of_value(std::string_view text,
                                                                  const std::string& name) {
  const auto tokens = tokenize(text);
  std::optional<std::size_t> first;
  bool is_in_values = false;
  for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
    if (tokens[i + 2].text != "=") continue;
    is_in_values |= tokens[i].text == "with";
    if (!is_in_values) continue;
    if (first) return std::pair(*first, byte_at_column(text, tokens[i].column));
    if (tokens[i + 1].text == name) first = byte_at_column(text, tokens[i + 3].column);
  }
  return first ? std::optional(std::pair(*first, text.size())) : std::nullopt;
}

}  // namespace

bool uses_name(std::string_view text, std::string_view name) {
  std::vector<Token> tokens;
  try {
    tokens = tokenize(text);
  } catch (const InputError&) {
    return text.find(name) != std::string_view::npos;
  }
  const SplitName split = split_subscript(std::string(name));
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].kind != Token::Kind::name) continue;
    const std::string& word = tokens[i].text;
    const std::string& after = tokens[i + 1].text;
    // In a sum, a_i stands for a1, a2 and so on.
    if (split.subscript && word.starts_with(split.stem + "_") && !split_subscript(word).subscript)
      return true;
    const bool is_keyword = after == "=" && i > 0 && is_one_of(tokens[i - 1].text, "( ,");
    if (word == name && !is_keyword && !(after == "(" && is_function(word))) return true;
  }
  return false;
}

void require_parameter_name(const std::string& name) {
  const auto tokens = tokenize(name);
  if (tokens.size() != 2 || tokens[0].kind != Token::Kind::name)
    throw InputError("'" + name + "' cannot name a parameter: a name has letters, digits and _");
  if (is_one_of(tokens[0].text, "g z x y pi None True False if else and or not for in is with"))
    throw InputError(name + " cannot be a parameter: it has a meaning of its own");
}

std::string with_parameters(std::string_view text, const Parameters& parameters) {
  std::vector<std::string> used;
  for (const auto& [name, value] : parameters) {
    require_parameter_name(name);
    if (uses_name(text, name)) used.push_back(name + "=" + value);
  }
  if (used.empty()) return std::string(text);
  const bool may_end_in_comment = text.find_first_of("#%;\n") != std::string_view::npos;
  return std::string(text) + (may_end_in_comment ? "\nwith " : " with ") + join(used, ", ");
}

std::optional<std::string> value_of_parameter(std::string_view text, const std::string& name) {
  const auto place = place_of_value(text, name);
  if (!place) return std::nullopt;
  return std::string(trim(text.substr(place->first, place->second - place->first)));
}

std::string with_value(std::string_view text, const std::string& name, const std::string& value) {
  const auto place = place_of_value(text, name);
  if (!place) return with_parameters(text, {{name, value}});
  return std::string(text).replace(place->first, place->second - place->first, value + " ");
}

}  // namespace gegen::syntax
