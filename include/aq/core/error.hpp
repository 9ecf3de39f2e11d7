#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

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

/// A usage error that one option is to blame for. The message is the option's flag and then the
/// complaint, so another front end can put its own name for the option before the complaint.
class OptionError : public UsageError {
 public:
  OptionError(std::string_view flag, std::string_view complaint)
      : UsageError(std::string(flag).append(" ").append(complaint)), flag_length_(flag.size()) {}

  /// The name without its leading dashes, such as "max-rules".
  std::string_view option() const {
    const std::string_view flag(what(), flag_length_);
    return flag.substr(flag.find_first_not_of('-'));
  }
  std::string_view complaint() const { return what() + flag_length_ + 1; }

 private:
  std::size_t flag_length_;
};

/// The caller asked for the work to stop, through its Monitor.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace aq
