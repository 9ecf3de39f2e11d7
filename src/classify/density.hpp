#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/table/cases.hpp"

// Naive Bayes's model of one class.

namespace aq {

/// What the training rows of all classes show of the attributes. One that is constant is left out.
struct Domains {
  /// A number x is modelled as x / unit, which keeps every sum finite.
  struct Numeric {
    std::uint32_t attribute = 0;
    double unit = 1;
    /// Over all rows: they stand in where a class has too few known cells.
    double mean = 0;
    double variance = 0;
    /// The variance that rounding to the attribute's usual step would cause.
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

/// The attributes of some rows as independent distributions.
class Density {
 public:
  /// `rows` are at least one, and among those of `domains`.
  Density(const Domains& domains, const Table& table, RowSpan rows);

  /// For each case, the logarithm of the density times the number of rows: the joint probability,
  /// up to a term that is the same for any Density of these domains. It is finite.
  void score(const Cases& cases, std::span<double> scores) const;

 private:
  struct Normal {
    std::uint32_t attribute = 0;
    double per_unit = 0;
    double mean = 0;
    double half_precision = 0;
    double log_peak = 0;
  };
  struct Frequencies {
    std::uint32_t attribute = 0;
    /// By code; 0 for a value that no training row has, and at the end for any other cell.
    std::vector<float> logs;
  };

  double log_size_;
  std::vector<Normal> normals_;
  std::vector<Frequencies> frequencies_;
};

}  // namespace aq
