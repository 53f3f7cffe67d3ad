#include "model/open_parameters.hpp"

#include <algorithm>

#include "model/model.hpp"
#include "syntax/parameters.hpp"

namespace gegen::model {
namespace {

/// Whether the model can be read once each name that the parser asks for has this value. Those
/// names join `given`.
bool reads_with(const std::string& text, syntax::Parameters& given, const std::string& value) {
  for (;;) {
    try {
      std::ignore = parse_model(syntax::with_parameters(text, given));
      return true;
    } catch (const syntax::MissingValue& missing) {
      if (std::ranges::count(given, missing.name, &syntax::Parameters::value_type::first) > 0)
        return false;
      given.emplace_back(missing.name, value);
    } catch (const InputError&) {
      return false;
    }
  }
}

}  // namespace

OpenParameters open_parameters(const std::string& text) {
  OpenParameters open;
  // 2 suits a degree or a count, 1 a probability too, and 4 a degree such as k - 3.
  for (const int whole : {2, 1, 4}) {
    syntax::Parameters given;
    const bool is_read = reads_with(text, given, std::to_string(whole));
    open.clear();
    for (std::size_t i = 0; i < given.size(); ++i) {
      // 1/7, since 1/2 would pass for the k of He(2*k, g).
      syntax::Parameters fractional = given;
      fractional[i].second += " - 1/7";
      const bool is_whole = is_read && !reads_with(text, fractional, "1");
      open.emplace_back(given[i].first, is_whole ? std::optional(whole) : std::nullopt);
    }
    if (is_read) break;
  }
  return open;
}

}  // namespace gegen::model
