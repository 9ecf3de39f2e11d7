#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

// Two-sided tests of paired differences, and Friedman's of several runs at once.

namespace aq {

/// A difference is called real where its adjusted p-value is below this.
inline constexpr double significance_level = 0.05;

struct TTest {
  double t = 0;
  std::size_t degrees_of_freedom = 0;
  double p = 1;
  /// The 95% interval of the mean difference.
  double low = 0;
  double high = 0;
};

/// Nadeau and Bengio's corrected resampled t-test, on one difference a fold. Since folds share
/// training rows, the variance is multiplied by 1 / folds + `test_to_train`, the ratio of test rows
/// to training rows. Empty for one fold, or for differences that are all the same but not zero.
std::optional<TTest> corrected_t_test(std::span<const double> differences, double test_to_train);

struct SignedRankTest {
  /// The smaller of the positive and the negative differences' rank sums.
  double statistic = 0;
  double p = 1;
  bool exact = true;
  /// Whether the negative differences have the larger rank sum.
  bool leans_negative = false;
};

/// Wilcoxon's signed-rank test, leaving out zeros. As in SciPy, p is exact for up to 13
/// differences, and for up to 50 without ties or zeros; otherwise it is the normal approximation.
SignedRankTest signed_rank_test(std::span<const double> differences);

/// The fewest differences, other than zeros, with which that test can pass Holm's adjustment in a
/// family of this many tests.
std::size_t least_differences(std::size_t family);

/// From 1 for the least; equal values share the mean of their ranks.
std::vector<double> average_ranks(std::span<const double> values);

struct FriedmanTest {
  double chi_squared = 0;
  std::size_t degrees_of_freedom = 0;
  double p = 1;
  /// With fewer tables, not even the same order on all of them is significant, whatever `p` says.
  std::size_t least_tables = 0;
};

/// On each table's average_ranks of two runs or more. As in SciPy, the statistic is corrected for
/// ties and p is the chi-squared approximation.
FriedmanTest friedman_test(std::span<const std::vector<double>> ranks);

/// Holm's step-down adjustment of a family of p-values, in their given order.
std::vector<double> holm_adjusted(std::span<const double> p_values);

}  // namespace aq
