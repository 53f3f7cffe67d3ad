#pragma once

#include <string>
#include <vector>

#include "gegen/context.hpp"
#include "gegen/result.hpp"
#include "gegen/value.hpp"

namespace gegen {

/// What every typed result has. In each, a number that does not exist or was not reached is an
/// empty optional, and a note gives the reason.
struct Answer {
  /// Status::accuracy_not_reached if something has fewer digits than were asked for.
  Status status = Status::done;
  std::vector<std::string> notes = {};
};

}  // namespace gegen
