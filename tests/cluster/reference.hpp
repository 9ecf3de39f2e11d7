#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "aq/distance/neighbours.hpp"

namespace aq::test {

/// A table as points, with supervised clustering's definitions computed the slow, obvious way.
struct Reference {
  Metric metric;
  Points points;
  std::vector<Code> classes;
  std::vector<std::vector<float>> distances;

  explicit Reference(const Table& table)
      : metric(table, table.all_rows()),
        points(metric.embed(table, table.all_rows())),
        classes(table.classes().begin(), table.classes().end()),
        distances(points.size(), std::vector<float>(points.size())) {
    for (Row i = 0; i < size(); ++i) metric.distances(points, i, points, distances[i]);
  }

  Row size() const { return static_cast<Row>(classes.size()); }

  Row representative_of(Row point, const RowList& representatives) const {
    Row best = representatives[0];
    for (const Row other : representatives) {
      if (other == point) return point;
      if (nearer({distances[point][other], other}, {distances[point][best], best})) best = other;
    }
    return best;
  }

  std::size_t minority(const RowList& representatives) const {
    std::map<Row, std::map<Code, std::size_t>> clusters;
    for (Row point = 0; point < size(); ++point) {
      ++clusters[representative_of(point, representatives)][classes[point]];
    }
    std::size_t minority = size();
    for (const auto& [representative, counts] : clusters) {
      std::size_t most = 0;
      for (const auto& [code, count] : counts) most = std::max(most, count);
      minority -= most;
    }
    return minority;
  }

  double q(const RowList& representatives, double beta) const {
    const double excess = static_cast<double>(representatives.size()) -
                          static_cast<double>(std::set(classes.begin(), classes.end()).size());
    return static_cast<double>(minority(representatives)) / size() +
           beta * std::sqrt(std::max(excess, 0.0) / size());
  }

  double total_distance(const RowList& representatives) const {
    double total = 0;
    for (Row point = 0; point < size(); ++point) {
      total += distances[point][representative_of(point, representatives)];
    }
    return total;
  }

  /// The least q of any set of representatives, by its size.
  std::vector<double> optima(double beta) const {
    std::vector<double> least(size() + 1, INFINITY);
    for (unsigned set = 1; set < 1U << size(); ++set) {
      RowList chosen;
      for (Row point = 0; point < size(); ++point) {
        if ((set >> point & 1U) != 0) chosen.push_back(point);
      }
      least[chosen.size()] = std::min(least[chosen.size()], q(chosen, beta));
    }
    return least;
  }
};

inline RowList with(RowList points, Row added) {
  points.push_back(added);
  return points;
}

inline RowList without(RowList points, Row removed) {
  std::erase(points, removed);
  return points;
}

}  // namespace aq::test
