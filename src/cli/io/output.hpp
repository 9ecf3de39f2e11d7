#pragma once

#include <string>
#include <string_view>

#include "cli/options/options.hpp"

namespace aq::cli {

/// Where a command's results go: straight to a descriptor, a device or a pipe, or else to a draft
/// that commit() puts in the file's place. That is atomic, unless only the file itself can keep its
/// access and its other names: then the draft is copied into it. Make it before the work, so that
/// an unwritable path is found at once.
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
  bool open_draft(const std::string& folder, bool is_private);
  void overwrite() const;
  void flush();
  void send(int descriptor, std::string_view text) const;
  [[noreturn]] void fail() const;

  std::string name_;
  std::string destination_;
  /// Empty when writing straight to standard output, a device or a pipe.
  std::string draft_;
  int descriptor_ = -1;
  bool must_overwrite_ = false;
  std::string buffer_;
};

/// Adds `-o FILE`, and sets `path` to its default, `-`.
void define_output(Options& options, std::string& path);

}  // namespace aq::cli
