#include "aq/prepare/wilson.hpp"

#include "classify/neighbour_vote.hpp"

namespace aq {

RowList wilson_edit(const Table& table, RowSpan rows, const DistanceOptions& distance,
                    std::size_t neighbours, const Monitor& monitor) {
  if (rows.size() < 2) return {rows.begin(), rows.end()};
  check_neighbours("--edit-neighbours", neighbours, rows.size() - 1);
  const Metric metric(table, rows, distance);
  const NeighbourVote vote(table, rows, metric, metric.embed(table, rows), neighbours);
  const std::vector<Prediction> votes = vote.predict_rows(rows, monitor);

  RowList kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (votes[i].decision == table.class_of(rows[i])) kept.push_back(rows[i]);
  }
  if (!kept.empty()) return kept;
  monitor.warn("no row agrees with its neighbours, so Wilson editing kept them all");
  return {rows.begin(), rows.end()};
}

}  // namespace aq
