#include "aq/classify/neighbours.hpp"

#include <algorithm>
#include <limits>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "classify/neighbour_vote.hpp"
#include "classify/shrinkage.hpp"
#include "cluster/sample.hpp"

namespace aq {
namespace {

class NearestNeighbours final : public Classifier {
 public:
  NearestNeighbours(Table table, RowSpan rows, RowSpan kept, const Metric& metric,
                    std::size_t neighbours)
      : table_(std::move(table)),
        size_(kept.size()),
        vote_(table_, kept, metric, metric.embed(table_, kept), neighbours),
        shrinkage_(table_, rows, std::min(trial_count, rows.size())) {
    if (kept.size() < 2) return;
    const RowList sample = plain_sample(rows, trial_count, 1);
    vote_.predict_rows(sample, {}, [&](std::size_t trial, Shrinkage::Ballots ballots) {
      shrinkage_.set_trial(trial, ballots, table_.class_of(sample[trial]));
    });
    shrinkage_.fit();
  }

  std::vector<Prediction> classify(const Cases& cases) const override {
    return judge(cases, 0).predictions;
  }
  Estimates estimate(const Cases& cases) const override {
    return judge(cases, table_.class_count());
  }
  ModelSize size() const override { return {.prototypes = size_}; }

 private:
  static constexpr std::size_t trial_count = 400;

  /// Without probabilities for no `classes`.
  Estimates judge(const Cases& cases, std::size_t classes) const {
    Estimates estimates(cases.size(), classes);
    estimates.predictions = vote_.predict(cases, [&](std::size_t row, Shrinkage::Ballots ballots) {
      if (classes > 0) Shrinkage::set_shares(ballots, estimates.of(row));
    });
    shrinkage_.apply(estimates);
    return estimates;
  }

  Table table_;
  std::size_t size_;
  NeighbourVote vote_;
  Shrinkage shrinkage_;
};

/// A point that alone holds an end of some range, and the ranges of the other points.
struct RangeSetter {
  std::uint32_t point = 0;
  std::vector<double> ranges;
};

std::vector<RangeSetter> range_setters(const Metric& metric, const Points& points) {
  constexpr float none = -std::numeric_limits<float>::infinity();
  struct End {
    float first = none;
    float second = none;
    std::uint32_t point = 0;
  };
  // A nominal attribute with two values is like a number: without one row it may be constant.
  std::vector<Metric::Term> terms(metric.terms().begin(), metric.terms().end());
  std::erase_if(terms, [&](const Metric::Term& term) { return metric.value_count(term.axis) > 2; });
  std::vector<End> ends(2 * terms.size());
  for (std::uint32_t point = 0; point < points.size(); ++point) {
    for (std::size_t e = 0; e < ends.size(); ++e) {
      const float x = points.at(point, terms[e / 2].axis);
      const float reach = e % 2 == 0 ? x : -x;
      End& end = ends[e];
      if (!(reach > end.second)) continue;
      end = reach > end.first ? End{reach, end.first, point} : End{end.first, reach, end.point};
    }
  }
  std::vector<RangeSetter> setters;
  for (std::size_t e = 0; e < ends.size(); ++e) {
    const End& end = ends[e];
    if (end.second == end.first || end.second == none) continue;
    auto setter = std::ranges::find(setters, end.point, &RangeSetter::point);
    if (setter == setters.end()) {
      setter =
          setters.insert(setter, {end.point, {metric.ranges().begin(), metric.ranges().end()}});
    }
    setter->ranges[terms[e / 2].axis] = static_cast<double>(end.second) + ends[e ^ 1U].first;
  }
  return setters;
}

/// Predicts one row under the scaling of the others. Only those about as near as its k-th
/// neighbour can vote, so only they are handed to the vote.
Prediction predict_rescaled(const Table& table, RowSpan rows, const Metric& rescaled,
                            const Points& points, std::uint32_t own, std::size_t neighbours,
                            const NeighbourVote::Observer& observer) {
  std::vector<float> distances(points.size());
  rescaled.distances(points, own, points, distances);
  distances[own] = std::numeric_limits<float>::infinity();
  std::vector<float> least(std::min(neighbours, points.size() - 1));
  std::ranges::partial_sort_copy(distances, least);

  RowList near;
  for (Row point = 0; point < points.size(); ++point) {
    if (distances[point] <= least.back() * tie_ratio) near.push_back(rows[point]);
  }
  const NeighbourVote vote(table, near, rescaled, rescaled.embed(table, near), neighbours);
  return vote
      .predict_rows(rows.subspan(own, 1), {},
                    [&](std::size_t, Shrinkage::Ballots ballots) { observer(own, ballots); })
      .front();
}

/// Without probabilities for no `classes`.
Estimates each_by_the_others(const Table& table, RowSpan rows, const DistanceOptions& distance,
                             std::size_t neighbours, std::size_t classes, const Monitor& monitor) {
  if (rows.size() < 2) throw DataError("leave-one-out needs at least 2 rows");
  check_neighbours("--neighbours", neighbours, rows.size() - 1);
  const Metric metric(table, rows, distance);
  const Points points = metric.embed(table, rows);
  const NeighbourVote vote(table, rows, metric, points, neighbours);
  Estimates estimates(rows.size(), classes);
  Shrinkage shrinkage(table, rows, rows.size());
  const NeighbourVote::Observer record = [&](std::size_t point, Shrinkage::Ballots ballots) {
    shrinkage.set_trial(point, ballots, table.class_of(rows[point]));
    if (classes == 0) return;
    std::ranges::fill(estimates.of(point), 0);
    Shrinkage::set_shares(ballots, estimates.of(point));
  };
  estimates.predictions = vote.predict_rows(rows, monitor, record);

  const std::vector<RangeSetter> setters = range_setters(metric, points);
  const auto predict_again = [&](std::size_t i) {
    const auto& [point, ranges] = setters[i];
    estimates.predictions[point] =
        predict_rescaled(table, rows, metric.rescaled(ranges), points, point, neighbours, record);
  };
  parallel_for(setters.size(), predict_again, setters.size() * points.size() > 20'000);
  shrinkage.fit();
  shrinkage.apply(estimates);
  return estimates;
}

}  // namespace

std::unique_ptr<Classifier> fit_knn(const Table& table, RowSpan rows,
                                    const DistanceOptions& distance, std::size_t neighbours) {
  return fit_edited_knn(table, rows, rows, distance, neighbours);
}

std::unique_ptr<Classifier> fit_edited_knn(const Table& table, RowSpan rows, RowSpan kept,
                                           const DistanceOptions& distance, std::size_t neighbours,
                                           const Monitor& monitor) {
  check_neighbours("--neighbours", neighbours, rows.size());
  if (kept.size() < neighbours) {
    monitor.warn(
        aq::format("editing left {}, fewer than --neighbours {}: all of them vote on every case",
                   counted(kept.size(), "row"), neighbours));
  }
  return std::make_unique<NearestNeighbours>(table, rows, kept, Metric(table, rows, distance),
                                             neighbours);
}

std::vector<Prediction> knn_leave_one_out(const Table& table, RowSpan rows,
                                          const DistanceOptions& distance, std::size_t neighbours,
                                          const Monitor& monitor) {
  return each_by_the_others(table, rows, distance, neighbours, 0, monitor).predictions;
}

Estimates knn_leave_one_out_estimates(const Table& table, RowSpan rows,
                                      const DistanceOptions& distance, std::size_t neighbours,
                                      const Monitor& monitor) {
  return each_by_the_others(table, rows, distance, neighbours, table.class_count(), monitor);
}

}  // namespace aq
