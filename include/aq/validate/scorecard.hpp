#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/validate/figure.hpp"
#include "aq/validate/ranking.hpp"

// Rows are counted by their weights, so every count here is a real number.

namespace aq {

/// Wilson's 95% interval for `part / whole`, where `redundancy` rows are worth one independent
/// trial: see FoldSummary.
std::optional<std::pair<double, double>> interval_of(double part, double whole,
                                                     double redundancy = 1);

struct ClassScore {
  double actual = 0;
  double predicted = 0;
  double right = 0;

  Rate recall() const { return rate(right, actual); }
  Rate precision() const { return rate(right, predicted); }
};

/// One cell of the confusion matrix.
struct Confusion {
  Code actual = 0;
  Code predicted = 0;
  double rows = 0;
};

/// The predictions whose confidence falls in one tenth of [0, 1].
struct ConfidenceBin {
  double rows = 0;
  double right = 0;
  double confidence_sum = 0;

  double mean_confidence() const { return confidence_sum / rows; }
};

/// Predictions tallied against the actual classes, in memory that does not grow with the square of
/// their number.
class Scorecard {
 public:
  using Bins = std::array<ConfidenceBin, 10>;

  /// With more than two classes, rows are ranked only up to this many probabilities in all.
  static constexpr std::size_t most_ranked = 20'000'000;

  explicit Scorecard(std::size_t classes = 0, std::optional<Code> positive = {})
      : classes_(classes), positive_(positive), rankings_(classes) {}

  /// Give `probabilities`, by class, for every row or for none. Classes past their end have 0.
  void add(Code actual, const Prediction& prediction, std::span<const double> probabilities = {},
           double weight = 1);
  void add_class() { classes_.emplace_back(); }
  /// Adds the rows of a scorecard of the same classes.
  void merge(const Scorecard& other);
  /// Call it after the last row with probabilities, before asking for a figure or the ranking.
  void settle();

  double tested() const { return tested_; }
  double errors() const { return errors_; }
  const std::vector<ClassScore>& classes() const { return classes_; }
  const Bins& bins() const { return bins_; }
  std::optional<Code> positive() const { return positive_; }
  /// By the probability of the positive class; empty if there is none.
  const ClassRanking& ranking() const;

  double count(Code actual, Code predicted) const;
  /// The cells off the diagonal that are not empty, largest first.
  std::vector<Confusion> confusions() const;
  /// The class that every row was given, if the rows have several.
  std::optional<Code> sole_prediction() const;

  // These need at least one prediction.

  /// AUC, average precision and Brier score are those of the positive one of two classes, and else
  /// the mean of each class against the rest. Log loss is the mean of -ln p(actual class).
  Rate figure(Figure figure) const;
  Figures figures() const;
  double error_rate() const { return errors_ / tested_; }
  /// The commonest actual class; of equals, the first.
  Code majority_class() const;
  /// The error rate of always predicting it.
  double majority_error_rate() const;
  /// The mean recall of the classes that occur.
  double balanced_accuracy() const;
  /// The mean gap between a bin's confidence and its accuracy, weighted by its rows.
  double calibration_error() const;

 private:
  void add_probabilities(Code actual, std::span<const double> probabilities, double weight);
  void count_probabilities(std::size_t more);
  Rate mean_over_rankings(Rate (ClassRanking::*measure)() const) const;

  double tested_ = 0;
  double errors_ = 0;
  std::vector<ClassScore> classes_;
  std::map<std::pair<Code, Code>, double> mistakes_;
  Bins bins_;

  std::optional<Code> positive_;
  std::size_t probabilities_ = 0;
  double log_losses_ = 0;
  double squared_errors_ = 0;
  /// By class. Of two classes, only the positive one's is filled.
  std::vector<ClassRanking> rankings_;
};

}  // namespace aq
