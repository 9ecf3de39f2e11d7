#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "aq/classify/classifier.hpp"

namespace aq {

/// Empty where there is nothing to divide by: undefined is not zero.
using Rate = std::optional<double>;
Rate rate(std::size_t part, std::size_t whole);

struct ClassScore {
  std::size_t actual = 0;
  std::size_t predicted = 0;
  std::size_t right = 0;

  Rate recall() const { return rate(right, actual); }
  Rate precision() const { return rate(right, predicted); }
};

/// One cell of the confusion matrix.
struct Confusion {
  Code actual = 0;
  Code predicted = 0;
  std::size_t rows = 0;
};

/// The predictions whose confidence falls in one tenth of [0, 1].
struct ConfidenceBin {
  std::size_t rows = 0;
  std::size_t right = 0;
  /// In billionths, so that the order of adding does not matter.
  std::uint64_t confidence_sum = 0;

  double mean_confidence() const;
};

/// Predictions tallied against the actual classes, in memory that does not grow with the square of
/// their number.
class Scorecard {
 public:
  using Bins = std::array<ConfidenceBin, 10>;

  explicit Scorecard(std::size_t classes = 0) : classes_(classes) {}

  void add(Code actual, const Prediction& prediction);
  void add_class() { classes_.emplace_back(); }

  std::size_t tested() const { return tested_; }
  std::size_t errors() const { return errors_; }
  const std::vector<ClassScore>& classes() const { return classes_; }
  const Bins& bins() const { return bins_; }

  std::size_t count(Code actual, Code predicted) const;
  /// The cells off the diagonal that are not empty, largest first.
  std::vector<Confusion> confusions() const;

  // These need at least one prediction.
  double error_rate() const;
  /// The commonest actual class; of equals, the first.
  Code majority_class() const;
  /// The error rate of always predicting it.
  double majority_error_rate() const;
  /// The mean recall of the classes that occur.
  double balanced_accuracy() const;
  /// The mean gap between a bin's confidence and its accuracy, weighted by its rows.
  double calibration_error() const;

 private:
  std::size_t tested_ = 0;
  std::size_t errors_ = 0;
  std::vector<ClassScore> classes_;
  std::map<std::pair<Code, Code>, std::size_t> mistakes_;
  Bins bins_;
};

}  // namespace aq
