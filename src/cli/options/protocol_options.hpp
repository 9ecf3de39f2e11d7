#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "aq/table/read_options.hpp"
#include "aq/validate/folds_file.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// The options that say which rows are tested together.
class ProtocolArguments {
 public:
  /// Starts the help section "Protocol". The group and the time are columns to read.
  void define(Options& options, ReadOptions& read);

  /// The folds file is read once, however many tables ask.
  Plan resolve(const Table& table, std::uint64_t seed);

 private:
  void define_drawing(Options& options, const ReadOptions& read);
  bool may_be(Method method) const {
    return protocol_.method == Method::automatic || protocol_.method == method;
  }

  Protocol protocol_;
  std::optional<std::size_t> fold_count_;
  std::optional<double> test_share_;
  std::optional<std::size_t> only_fold_;
  std::optional<std::string> folds_path_;
  std::optional<FoldsFile> folds_file_;
};

}  // namespace aq::cli
