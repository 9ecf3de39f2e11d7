#pragma once

#include <cstddef>
#include <vector>

#include "aq/validate/figure.hpp"

namespace aq {

/// What comes of flagging the rows whose probability is at least `threshold`.
struct OperatingPoint {
  double threshold = 0;
  /// The share of all rows.
  double flagged = 0;
  double recall = 0;
  double false_positive_rate = 0;
  double precision = 0;
  /// The precision over the class's share of all rows.
  double lift = 0;
};

/// Rows in the order of their probability of one class. Memory grows with the distinct
/// probabilities, not with the rows.
class ClassRanking {
 public:
  void add(double probability, bool is_positive, double weight = 1);
  void merge(const ClassRanking& other);
  /// Call it after the last row and before any of the functions below.
  void settle();

  // These are empty unless there are rows both in the class and outside it.

  /// The chance that a row of the class ranks above another row; a tie counts half.
  Rate auc() const;
  /// The precision at each threshold, weighted by the recall that it adds. Nothing is interpolated.
  Rate average_precision() const;
  /// By falling threshold, up to the one that flags every row: the points that add a 300th to the
  /// recall or to the share flagged, so about 600 at most.
  std::vector<OperatingPoint> curve() const;
  /// The highest thresholds that flag at least 1, 2, 5, 10, 20, 30, 50 and 75% of the rows.
  std::vector<OperatingPoint> short_table() const;

 private:
  struct Step {
    double probability = 0;
    double positives = 0;
    double negatives = 0;
  };

  template <class Visit>
  void for_each_point(Visit visit) const;

  /// The first `settled_` are distinct and descending.
  std::vector<Step> steps_;
  std::size_t settled_ = 0;
};

}  // namespace aq
