#include "aq/validate/significance.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "aq/core/rows.hpp"

namespace aq {
namespace {

constexpr std::size_t most_exact_with_ties = 13;
constexpr std::size_t most_exact = 50;

/// P(|T| > |t|) under Student's distribution. With t = sqrt(freedom) tan(a), the density of a is
/// proportional to cos(a)^(freedom - 1). Boost's own students_t would run static initialisers,
/// 30 page faults at the start of every command.
double student_tails(double t, double freedom) {
  const auto area_beyond = [freedom](double angle) {
    const auto density = [freedom](double a) { return std::pow(std::cos(a), freedom - 1); };
    return boost::math::quadrature::gauss_kronrod<double, 61>::integrate(density, angle,
                                                                         std::numbers::pi / 2);
  };
  return area_beyond(std::atan(std::abs(t) / std::sqrt(freedom))) / area_beyond(0);
}

/// The t whose two tails hold 5%; it is largest, 12.7, at one degree of freedom.
double critical_t(double freedom) {
  const auto excess = [freedom](double t) { return student_tails(t, freedom) - 0.05; };
  const boost::math::tools::eps_tolerance<double> bits(40);
  return boost::math::tools::bisect(excess, 1.0, 13.0, bits).first;
}

/// Twice each rank, so that the mean ranks of ties are whole.
struct DoubledRanks {
  std::vector<std::size_t> all;
  std::size_t positive_sum = 0;
  std::size_t negative_sum = 0;
  bool tied = false;
};

DoubledRanks rank_by_magnitude(std::span<const double> differences) {
  std::vector<double> magnitudes;
  for (const double difference : differences) {
    if (difference != 0) magnitudes.push_back(std::abs(difference));
  }
  std::ranges::sort(magnitudes);
  DoubledRanks ranks;
  for (const double difference : differences) {
    if (difference == 0) continue;
    const auto [first, last] =
        std::equal_range(magnitudes.begin(), magnitudes.end(), std::abs(difference));
    const std::size_t rank = (first - magnitudes.begin()) + (last - magnitudes.begin()) + 1;
    ranks.all.push_back(rank);
    (difference > 0 ? ranks.positive_sum : ranks.negative_sum) += rank;
    ranks.tied = ranks.tied || last - first > 1;
  }
  return ranks;
}

/// The chance that the ranks which a fair coin picks sum to `most` or less.
double exact_tail(const std::vector<std::size_t>& ranks, std::size_t most) {
  std::vector<double> chance(most + 1);
  chance[0] = 1;
  for (const std::size_t rank : ranks) {
    for (std::size_t sum = most + 1; sum-- > 0;) {
      chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
    }
  }
  return std::accumulate(chance.begin(), chance.end(), 0.0);
}

double normal_tail(const std::vector<std::size_t>& ranks, std::size_t most) {
  double mean = 0;
  double variance = 0;
  for (const double rank : ranks) {
    mean += rank / 2;
    variance += rank * rank / 4;
  }
  return std::erfc((mean - static_cast<double>(most)) / std::sqrt(2 * variance)) / 2;
}

}  // namespace

std::optional<TTest> corrected_t_test(std::span<const double> differences, double test_to_train) {
  if (differences.size() < 2) return std::nullopt;
  TTest test{.degrees_of_freedom = differences.size() - 1};
  const auto [least, most] = std::ranges::minmax(differences);
  if (least == most) return most == 0 ? std::optional(test) : std::nullopt;

  const auto folds = static_cast<double>(differences.size());
  const double mean = std::accumulate(differences.begin(), differences.end(), 0.0) / folds;
  double squares = 0;
  for (const double difference : differences) squares += (difference - mean) * (difference - mean);
  const double standard_error = std::sqrt((1 / folds + test_to_train) * squares / (folds - 1));

  const double margin = critical_t(folds - 1) * standard_error;
  test.t = mean / standard_error;
  test.p = student_tails(test.t, folds - 1);
  test.low = mean - margin;
  test.high = mean + margin;
  return test;
}

SignedRankTest signed_rank_test(std::span<const double> differences) {
  const DoubledRanks ranks = rank_by_magnitude(differences);
  if (ranks.all.empty()) return {};
  const std::size_t smaller = std::min(ranks.positive_sum, ranks.negative_sum);
  const bool plain = !ranks.tied && ranks.all.size() == differences.size();
  const bool exact = differences.size() <= (plain ? most_exact : most_exact_with_ties);
  const double tail = exact ? exact_tail(ranks.all, smaller) : normal_tail(ranks.all, smaller);
  return {static_cast<double>(smaller) / 2, std::min(1.0, 2 * tail), exact,
          smaller < ranks.negative_sum};
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  RowList ascending = first_rows(p_values.size());
  std::ranges::sort(ascending, {}, [&](Row test) { return p_values[test]; });
  std::vector<double> adjusted(p_values.size());
  auto remaining = static_cast<double>(p_values.size());
  double so_far = 0;
  for (const Row test : ascending) {
    so_far = std::clamp(remaining-- * p_values[test], so_far, 1.0);
    adjusted[test] = so_far;
  }
  return adjusted;
}

}  // namespace aq
