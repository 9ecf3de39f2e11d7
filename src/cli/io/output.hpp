#pragma once

#include <string>
#include <string_view>

#include "cli/options/options.hpp"

namespace aq::cli {

/// Where a command's results go: standard output for `-`, else a file that commit() replaces
/// atomically. Make it before the work, so that an unwritable path is found at once.
class Output {
 public:
  explicit Output(const std::string& path);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void write(std::string_view text);
  /// Without it, a file keeps its old content.
  void commit();

 private:
  void flush();
  void send(std::string_view text) const;
  [[noreturn]] void fail() const;

  std::string name_;
  std::string destination_;
  /// Empty when writing straight to standard output, a device or a pipe.
  std::string draft_;
  int descriptor_ = -1;
  std::string buffer_;
};

/// Adds `-o FILE`, and sets `path` to its default, `-`.
void define_output(Options& options, std::string& path);

}  // namespace aq::cli
