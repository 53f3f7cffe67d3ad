#pragma once

#include <stdexcept>

namespace gegen {

/// Bad input, or input past a stated limit. The message names the cause. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Nothing could be computed within the limits or the timeout. Exit status 3.
class NotReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The timeout has passed. A command that has a partial result returns it instead.
class TimedOut : public NotReached {
 public:
  TimedOut() : NotReached("the timeout passed before the result was reached") {}
};

/// The user asked to stop. Exit status 130.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace gegen
