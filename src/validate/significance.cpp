#include "aq/validate/significance.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "aq/core/order.hpp"
#include "aq/core/rows.hpp"
#include "validate/moments.hpp"

namespace aq {
namespace {

constexpr std::size_t most_exact_with_ties = 13;
constexpr std::size_t most_exact = 50;

/// Student's distribution. Boost's own students_t runs static initialisers, which would cost every
/// command 30 page faults at its start.
class Student {
 public:
  explicit Student(double freedom) : freedom_(freedom), half_(area_beyond(0)) {}

  /// P(|T| > |t|).
  double tails(double t) const { return area_beyond(std::abs(t)) / half_; }

  /// The t whose two tails hold 5%. It lies between 1.96 and, at one degree of freedom, 12.7.
  double critical_t() const {
    const auto excess = [this](double t) { return tails(t) - 0.05; };
    const boost::math::tools::eps_tolerance<double> bits(40);
    std::uintmax_t most_steps = 100;
    return boost::math::tools::toms748_solve(excess, 1.9, 13.0, bits, most_steps).first;
  }

 private:
  /// With t = sqrt(freedom) tan(a), the density of a is proportional to cos(a)^(freedom - 1).
  double area_beyond(double t) const {
    const auto density = [this](double a) { return std::pow(std::cos(a), freedom_ - 1); };
    return boost::math::quadrature::gauss_kronrod<double, 61>::integrate(
        density, std::atan(t / std::sqrt(freedom_)), std::numbers::pi / 2);
  }

  double freedom_;
  double half_;
};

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
  DoubledRanks ranks;
  for (const double rank : average_ranks(magnitudes)) ranks.all.push_back(std::lround(2 * rank));
  auto rank = ranks.all.begin();
  for (const double difference : differences) {
    if (difference != 0) (difference > 0 ? ranks.positive_sum : ranks.negative_sum) += *rank++;
  }
  std::ranges::sort(magnitudes);
  ranks.tied = std::ranges::adjacent_find(magnitudes) != magnitudes.end();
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
  double expected = 0;
  double variance = 0;
  for (const double rank : ranks) {
    expected += rank / 2;
    variance += rank * rank / 4;
  }
  return std::erfc((expected - static_cast<double>(most)) / std::sqrt(2 * variance)) / 2;
}

/// P(X > x), by the recurrence of the incomplete gamma function.
double chi_squared_tail(double x, std::size_t freedom) {
  if (x <= 0) return 1;
  double tail = freedom % 2 == 0 ? 0 : std::erfc(std::sqrt(x / 2));
  for (std::size_t below = freedom % 2; below < freedom; below += 2) {
    const double shape = static_cast<double>(below) / 2;
    tail += std::exp(shape * std::log(x / 2) - x / 2 - std::lgamma(shape + 1));
  }
  return std::min(tail, 1.0);
}

/// The fewest tables whose agreeing on one of `orders` equally likely orders is significant.
std::size_t least_unanimous(double orders, std::size_t family) {
  std::size_t tables = 2;
  while (static_cast<double>(family) >= significance_level * std::pow(orders, tables - 1)) ++tables;
  return tables;
}

}  // namespace

std::size_t least_differences(std::size_t family) { return least_unanimous(2, family); }

std::vector<double> average_ranks(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin()) + 1) /
                    2);
  }
  return ranks;
}

FriedmanTest friedman_test(std::span<const std::vector<double>> ranks) {
  const std::size_t runs = ranks.front().size();
  const double middle = static_cast<double>(runs + 1) / 2;
  double between = 0;
  double total = 0;
  for (std::size_t run = 0; run < runs; ++run) {
    double sum = 0;
    for (const std::vector<double>& table : ranks) {
      sum += table[run] - middle;
      total += (table[run] - middle) * (table[run] - middle);
    }
    between += sum * sum;
  }
  const double statistic = total == 0 ? 0 : static_cast<double>(runs - 1) * between / total;
  return {statistic, runs - 1, chi_squared_tail(statistic, runs - 1),
          least_unanimous(std::tgamma(runs + 1), 1)};
}

std::optional<TTest> corrected_t_test(std::span<const double> differences, double test_to_train) {
  if (differences.size() < 2) return std::nullopt;
  TTest test{.degrees_of_freedom = differences.size() - 1};
  const auto [least, most] = std::ranges::minmax(differences);
  if (least == most) return most == 0 ? std::optional(test) : std::nullopt;

  const auto folds = static_cast<double>(differences.size());
  const double difference = mean(differences);
  const double standard_error =
      std::sqrt((1 / folds + test_to_train) * sample_variance(differences));
  const Student student(folds - 1);
  const double margin = student.critical_t() * standard_error;
  test.t = difference / standard_error;
  test.p = student.tails(test.t);
  test.low = difference - margin;
  test.high = difference + margin;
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
  sort_ascending(ascending, [&](Row test) { return p_values[test]; });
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
