#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/table/cases.hpp"

// Naive Bayes's model of one class.

namespace aq {

/// Of the known numbers of some rows.
struct Moments {
  double count = 0;
  double mean = 0;
  /// The sample variance; 0 for fewer than two numbers.
  double variance = 0;

  /// Takes in the numbers of other rows.
  void add(const Moments& other);
};

/// Of the numbers divided by `unit`.
Moments moments(const Column& column, RowSpan rows, double unit,
                std::span<const double> weights = {});

/// From each of the `seen` codes' numbers to the next, divided by `unit`.
std::vector<double> steps_between(const Column& column, std::span<const Code> seen, double unit);

/// The variance that rounding to this step would cause.
inline double rounding_variance(double step) { return std::max(step * step / 12, 1e-200); }

/// The codes that have a count.
std::vector<Code> codes_seen(std::span<const std::uint32_t> counts);

/// What the training rows of all classes show of the attributes. One that is constant is left out.
struct Domains {
  /// A number x is modelled as x / unit, which keeps every sum finite.
  struct Numeric {
    std::uint32_t attribute = 0;
    double unit = 1;
    /// Over all rows: they stand in where a class has too few known cells.
    Moments all;
    /// That of rounding to the attribute's usual step.
    double least_variance = 0;
  };
  struct Nominal {
    std::uint32_t attribute = 0;
    std::vector<Code> seen;
  };

  std::vector<Numeric> numerics;
  std::vector<Nominal> nominals;

  Domains(const Table& table, RowSpan rows);
};

/// All that naive Bayes needs of some rows, in the order of the domains. A row counts as its
/// weight.
struct SufficientStatistics {
  double rows = 0;
  std::vector<Moments> numbers;
  /// By code.
  std::vector<std::vector<double>> values;

  /// `members` are among the rows of `domains`.
  SufficientStatistics(const Domains& domains, const Table& table, RowSpan members);

  /// Takes in other rows.
  void add(const SufficientStatistics& other);
};

/// One class's numbers of one attribute.
struct Normal {
  double mean = 0;
  double half_precision = 0;
  double log_peak = 0;

  Normal(const Moments& own, const Domains::Numeric& domain);

  /// Finite, unless `x` is NaN.
  double log_density(double x) const {
    constexpr double lowest = -1e30;
    const double exact = log_peak - (x - mean) * (x - mean) * half_precision;
    return exact < lowest ? lowest : exact;
  }
};

/// The attributes of some rows as independent distributions.
class Density {
 public:
  /// Of at least one row.
  Density(const Domains& domains, const SufficientStatistics& statistics);

  /// For each case, the logarithm of the density times the number of rows: the joint probability,
  /// up to a term that is the same for any Density of these domains. It is finite.
  void score(const Cases& cases, std::span<double> scores) const;

 private:
  struct Numbers {
    std::uint32_t attribute = 0;
    double per_unit = 0;
    Normal normal;
  };
  struct Frequencies {
    std::uint32_t attribute = 0;
    /// By code; 0 for a value that no training row has, and at the end for any other cell.
    std::vector<float> logs;
  };

  double log_size_;
  std::vector<Numbers> numbers_;
  std::vector<Frequencies> frequencies_;
};

}  // namespace aq
