#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/table/splits.hpp"
#include "classify/density.hpp"

namespace aq {

/// Naive Bayes's score for each row of a test.
using Scores = std::vector<float>;

/// Cross-validates naive Bayes within the training rows. Of a large table, only a sample is tested.
class InnerFolds {
 public:
  static constexpr std::size_t count = 5;

  /// Some rows as each fold sees them: without its own.
  struct Fit {
    std::vector<SufficientStatistics> by_fold;

    void add(const Fit& other);
  };
  /// Some of the tested rows, by fold.
  using Test = std::vector<Cases>;

  /// It refers to the table.
  InnerFolds(const Table& table, RowSpan rows, std::uint64_t seed);

  /// The class of each tested row.
  const std::vector<Code>& actual() const { return actual_; }
  /// `places` ascend, and index actual().
  Test test_of(RowSpan places) const;

  Fit fit(RowSpan rows) const;
  /// The highest of the fits' scores on each row.
  Scores best_score(std::span<const Fit> fits, const Test& test) const;

 private:
  const Table& table_;
  Domains domains_;
  /// By row of the table; `count` for one that is never tested.
  std::vector<std::uint8_t> fold_of_;
  /// Fold by fold.
  std::vector<Row> tested_;
  std::vector<Code> actual_;
};

}  // namespace aq
