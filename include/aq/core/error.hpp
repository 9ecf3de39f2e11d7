#pragma once

#include <stdexcept>

namespace aq {

/// Base of all that the library throws. The message is complete and safe to print.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The content of a table, rule file or other input cannot be used, or is past a limit.
class DataError : public Error {
 public:
  using Error::Error;
};

/// Reading or writing failed.
class IoError : public Error {
 public:
  using Error::Error;
};

/// An option is out of range, contradicts another, or names something that is not there.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace aq
