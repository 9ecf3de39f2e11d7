#pragma once

#include <cstdint>
#include <optional>

#include "aq/rules/rule_file.hpp"
#include "aq/table/read_options.hpp"
#include "cli/options/induce_options.hpp"

namespace aq::cli {

struct Learnt {
  RuleSet rules;
  /// The figures on the rows that were held out.
  RuleComments comments;
  RowList training_rows;
};

/// What `aq-induce` and the Python package share: the options and the steps from a table to rules.
class LearningArguments {
 public:
  /// Adds `--holdout`, under `may_hold_out`, `--trace` and `--seed` to the current section, and
  /// then starts sections of its own.
  void define(Options& options, const Need& may_hold_out = {});
  void define_row_weights(Options& options, ReadOptions& read);

  std::uint64_t& seed() { return induce_.given().seed; }
  bool traces() const { return traces_; }
  InduceOptions resolve() const { return induce_.resolve(); }

  /// `options` are the resolved ones.
  Learnt learn(const Table& table, const InduceOptions& options, const Monitor& monitor) const;

 private:
  InduceArguments induce_;
  std::optional<double> holdout_;
  bool traces_ = false;
};

}  // namespace aq::cli
