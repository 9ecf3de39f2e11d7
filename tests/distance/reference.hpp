#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq::test {

/// The distance as the manual defines it, cell by cell in double precision.
class ReferenceDistance {
 public:
  ReferenceDistance(const Table& table, RowSpan training, DistanceOptions options)
      : table_(table), options_(std::move(options)) {
    options_.weights.resize(table.attribute_count(), 1);
    for (std::size_t a = 0; a < table.attribute_count(); ++a) {
      double low = std::numeric_limits<double>::infinity();
      double high = -low;
      for (const Row row : training) {
        if (table.column(a).cell(row).is_missing()) continue;
        low = std::min(low, position(a, row));
        high = std::max(high, position(a, row));
      }
      ranges_.push_back(high - low);
    }
  }

  double operator()(Row x, Row y) const {
    const bool squared = options_.norm == Norm::euclidean;
    double sum = 0;
    double weight = 0;
    for (std::size_t a = 0; a < ranges_.size(); ++a) {
      if (table_.column(a).cell(x).is_missing() || table_.column(a).cell(y).is_missing()) continue;
      double apart = std::abs(position(a, x) - position(a, y));
      if (table_.attribute(a).type == Type::nominal) {
        apart = std::min(apart, 1.0);
      } else {
        apart = ranges_[a] > 0 ? apart / ranges_[a] : 0;
      }
      sum += options_.weights[a] * (squared ? apart * apart : apart);
      weight += options_.weights[a];
    }
    if (weight == 0) return 1;
    return squared ? std::sqrt(sum / weight) : sum / weight;
  }

 private:
  double position(std::size_t attribute, Row row) const {
    const Cell cell = table_.column(attribute).cell(row);
    return cell.is_number() ? cell.number() : cell.value();
  }

  const Table& table_;
  DistanceOptions options_;
  std::vector<double> ranges_;
};

}  // namespace aq::test
