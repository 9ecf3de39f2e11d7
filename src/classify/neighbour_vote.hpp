#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "distance/search/search.hpp"

namespace aq {

/// The vote of the k nearest rows. Rows that tie for the last places share those places' votes.
/// Between classes with equal votes, the one whose voters are nearer wins, and then a lot drawn
/// from the case's own cells: no rule looks at the order of rows or classes.
///
/// A prediction's confidence is here the winner's bare share of the votes.
class NeighbourVote {
 public:
  /// `points` are the voting `rows`, which ascend, under `metric`. The table must outlive this.
  NeighbourVote(const Table& table, RowSpan rows, const Metric& metric, const Points& points,
                std::size_t k);

  struct Ballot {
    Code decision = 0;
    double votes = 0;
    double distance = 0;
  };
  /// Gets each query's ballots, one for each class that has voters, from several threads at once.
  using Observer = std::function<void(std::size_t query, std::span<const Ballot>)>;

  std::vector<Prediction> predict(const Cases& cases, const Observer& observer = {}) const;

  /// Predicts rows of the table. One that is a voter itself has no vote on its own class, so there
  /// must be another.
  std::vector<Prediction> predict_rows(RowSpan rows, const Monitor& monitor = {},
                                       const Observer& observer = {}) const;

 private:
  struct ClassCount {
    Code decision = 0;
    std::uint32_t rows = 0;
  };
  using CellOf = std::function<Cell(std::size_t attribute)>;

  /// `own` is a point that has no vote, or past the last point.
  std::vector<Ballot> collect(std::span<Neighbour> groups, std::size_t own) const;
  Prediction decide(std::vector<Ballot> ballots, const CellOf& cell_of) const;

  const Table& table_;
  RowList rows_;
  std::size_t k_;
  NeighbourSearch search_;
  /// The classes of each group of twins, from its start to the next one's.
  std::vector<ClassCount> counts_;
  std::vector<std::uint32_t> starts_;
};

/// How many of the `predictions` for `rows` are right.
std::size_t count_right(const Table& table, RowSpan rows, std::span<const Prediction> predictions);

/// Throws a UsageError that names `option` if there are fewer voters than neighbours.
void check_neighbours(std::string_view option, std::size_t neighbours, std::size_t voters);

}  // namespace aq
