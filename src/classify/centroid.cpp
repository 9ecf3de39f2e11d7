#include "aq/classify/centroid.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include "aq/cluster/kmeans.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/core/row_set.hpp"
#include "aq/distance/neighbours.hpp"
#include "classify/prototypes.hpp"
#include "cluster/labels.hpp"
#include "cluster/sample.hpp"

namespace aq {
namespace {

/// The mean of this many rows is within about a tenth of a deviation of their whole cluster's.
constexpr std::size_t rows_a_centroid = 100;

std::size_t usual_clusters(std::size_t classes, std::size_t rows) {
  return std::max(classes, std::min(5 * classes, rows / 2));
}

void check_clusters(std::size_t count, std::size_t rows, const Monitor& monitor) {
  if (count == 0) throw OptionError("--clusters", "must be at least 1");
  if (rows == 0) throw UsageError("k-means needs at least 1 row");
  if (count <= rows) return;
  monitor.warn(aq::format("--clusters {} is more than the {}: each different row is a centroid",
                          count, counted(rows, "training row")));
}

/// In leave-one-out on a large table the rows are dealt into lots, and a fold draws its sample from
/// the lots that it has whole. That is as random a sample as any, and a lot's folds share it.
constexpr std::size_t lots = 32;
constexpr std::size_t least_rows_for_lots = 1000;

std::size_t lot_of(Row row) { return tie_order(row) % lots; }

bool draws_by_lots(const Table& table, std::size_t rows, std::size_t clusters) {
  return rows + 1 == table.row_count() && rows >= least_rows_for_lots && clusters <= rows / 2;
}

/// The places among the training rows of those that k-means runs on.
RowList sampled_places(const Table& table, RowSpan rows, std::size_t clusters, std::uint64_t seed) {
  RowList places = first_rows(rows.size());
  if (draws_by_lots(table, rows.size(), clusters)) {
    const auto left_out = std::ranges::mismatch(places, rows).in1 - places.begin();
    std::erase_if(places, [&](Row place) { return lot_of(rows[place]) == lot_of(left_out); });
  }
  return plain_sample(places, rows_a_centroid * std::min(clusters, rows.size()), seed);
}

/// For each ordered attribute, the places of the first of `rows` with its least and its greatest.
RowList places_of_extremes(const Table& table, RowSpan rows) {
  RowList places;
  for (std::size_t a = 0; a < table.attribute_count(); ++a) {
    if (table.attribute(a).type == Type::nominal) continue;
    const Code levels = table.column(a).levels();
    table.column(a).with_codes([&](const auto* codes) {
      Code least = levels;
      Code greatest = 0;
      for (const Row row : rows) {
        least = std::min<Code>(least, codes[row]);
        greatest = std::max<Code>(greatest, codes[row] < levels ? codes[row] : 0);
      }
      if (least == levels) return;
      for (const Code code : {least, greatest}) {
        const auto has_it = [&](Row row) { return codes[row] == code; };
        places.push_back(std::ranges::find_if(rows, has_it) - rows.begin());
      }
    });
  }
  return places;
}

/// Has the scaling of all `rows`, but takes its ranges from as few beside the sample as it can.
Metric metric_around(const Table& table, RowSpan rows, RowList places, RowSpan extremes,
                     const DistanceOptions& distance) {
  if (places.size() == rows.size() || distance.scaling != Scaling::range) {
    return {table, rows, distance};
  }
  const auto added = places.insert_range(places.end(), extremes);
  std::sort(added, places.end());
  std::ranges::inplace_merge(places, added);
  places.erase(std::ranges::unique(places).begin(), places.end());
  for (Row& place : places) place = rows[place];
  return {table, places, distance};
}

/// Centroids from a sample of the training rows, and every one of those in the nearest's cluster.
class CentroidFit {
 public:
  /// `extremes` are the places_of_extremes of `rows`.
  CentroidFit(const Table& table, RowSpan rows, RowSpan extremes, const DistanceOptions& distance,
              std::size_t clusters, std::uint64_t seed)
      : CentroidFit(table, rows, extremes, sampled_places(table, rows, clusters, seed), distance,
                    {.clusters = clusters, .seed = seed}) {}

  /// A training row: its class, and its cluster's centroid.
  struct Member {
    Code decision;
    Neighbour home;
  };

  const Metric& metric() const { return metric_; }
  const Points& centroids() const { return centroids_; }

  PrototypeLabel label(std::size_t cluster) const {
    const std::vector<std::size_t>& sizes = sizes_[cluster];
    const auto most = std::ranges::max_element(sizes);
    const bool is_tied = std::ranges::count(sizes, *most) > 1;
    return {is_tied ? settle_tie(cluster) : static_cast<Code>(most - sizes.begin()), sizes};
  }

  /// Takes out the row at `place`, and returns it; then inserts another at an `earlier` place, or
  /// the same. Neither may have a part in the centroids.
  Member exchange(std::size_t place, Member member, std::size_t earlier) {
    const Member old = members_[place];
    std::shift_right(members_.begin() + earlier, members_.begin() + place + 1, 1);
    members_[earlier] = member;
    --sizes_[old.home.point][old.decision];
    ++sizes_[member.home.point][member.decision];
    return old;
  }

 private:
  CentroidFit(const Table& table, RowSpan rows, RowSpan extremes, const RowList& sample,
              const DistanceOptions& distance, const KMeansOptions& options)
      : metric_(metric_around(table, rows, sample, extremes, distance)) {
    const Points points = metric_.embed(table, rows);
    KMeans clustering = kmeans(metric_, points.select(sample), options);
    centroids_ = std::move(clustering.centroids);
    std::vector<Neighbour> homes(rows.size());
    if (sample.size() < rows.size()) homes = nearest(metric_, centroids_, points, 1).all;
    // However ties fall, the sample leaves no cluster empty.
    for (std::size_t i = 0; i < sample.size(); ++i) {
      homes[sample[i]] = {clustering.distances[i], clustering.cluster_of[i]};
    }
    sizes_.assign(centroids_.size(), std::vector<std::size_t>(table.class_count()));
    members_.reserve(rows.size());
    for (std::size_t place = 0; place < rows.size(); ++place) {
      members_.push_back({table.class_of(rows[place]), homes[place]});
      ++sizes_[homes[place].point][members_.back().decision];
    }
  }

  Code settle_tie(std::size_t cluster) const {
    const std::vector<std::size_t>& sizes = sizes_[cluster];
    std::vector<double> distances(sizes.size());
    RowList places;
    for (Row place = 0; place < members_.size(); ++place) {
      if (members_[place].home.point != cluster) continue;
      places.push_back(place);
      distances[members_[place].decision] += members_[place].home.distance;
    }
    const Row spokesman = std::ranges::min(places, {}, [&](Row place) {
      const Code decision = members_[place].decision;
      return std::tuple(places.size() - sizes[decision], distances[decision], tie_order(place));
    });
    return members_[spokesman].decision;
  }

  Metric metric_;
  Points centroids_;
  std::vector<Member> members_;
  /// By cluster, then class.
  std::vector<std::vector<std::size_t>> sizes_;
};

/// The folds in sets that have the same centroids, each ascending.
std::vector<RowList> folds_by_centroids(const Table& table, RowSpan rows, RowSpan extremes,
                                        const DistanceOptions& distance, std::size_t clusters) {
  const bool shares =
      distance.scaling == Scaling::range && draws_by_lots(table, rows.size() - 1, clusters);
  const std::vector<std::size_t> sizes = table.class_sizes(rows);
  RowSet changes_range(rows.size());
  for (const Row fold : extremes) changes_range.insert(fold);
  std::vector<RowList> sets(lots);
  for (Row fold = 0; fold < rows.size(); ++fold) {
    const bool is_apart =
        !shares || changes_range.contains(fold) || sizes[table.class_of(rows[fold])] == 1;
    (is_apart ? sets.emplace_back() : sets[lot_of(rows[fold])]).push_back(fold);
  }
  std::erase(sets, RowList());
  return sets;
}

}  // namespace

std::size_t clusters_for_classes(const Table& table, RowSpan rows) {
  return usual_clusters(classes_among(table, rows), rows.size());
}

std::unique_ptr<Classifier> fit_centroid(const Table& table, RowSpan rows,
                                         const DistanceOptions& distance,
                                         std::optional<std::size_t> clusters, std::uint64_t seed,
                                         const Monitor& monitor) {
  const std::size_t count = clusters.value_or(clusters_for_classes(table, rows));
  check_clusters(count, rows.size(), monitor);
  const CentroidFit fit(table, rows, places_of_extremes(table, rows), distance, count, seed);
  std::vector<PrototypeLabel> labels(fit.centroids().size());
  for (std::size_t cluster = 0; cluster < labels.size(); ++cluster) {
    labels[cluster] = fit.label(cluster);
  }
  return std::make_unique<NearestPrototype>(table, rows, fit.metric(), fit.centroids(), labels);
}

CentroidTrials centroid_leave_one_out(const Table& table, RowSpan rows,
                                      const DistanceOptions& distance,
                                      std::optional<std::size_t> clusters, std::uint64_t seed,
                                      const Monitor& monitor) {
  if (rows.size() < 2) throw DataError("leave-one-out needs at least 2 rows");
  const std::size_t usual =
      clusters.value_or(usual_clusters(classes_among(table, rows), rows.size() - 1));
  check_clusters(clusters.value_or(1), rows.size() - 1, monitor);
  const RowList extremes = places_of_extremes(table, rows);
  const std::vector<RowList> sets = folds_by_centroids(table, rows, extremes, distance, usual);
  CentroidTrials trials{{rows.size(), table.class_count()}, std::vector<std::size_t>(rows.size())};
  std::atomic<std::size_t> done = 0;
  parallel_for(sets.size(), [&](std::size_t set) {
    const Row first = sets[set].front();
    RowList others(rows.begin(), rows.end());
    others.erase(others.begin() + first);
    RowList own_extremes = extremes;
    for (Row& place : own_extremes) place -= place > first ? 1 : 0;
    if (std::ranges::contains(extremes, first)) own_extremes = places_of_extremes(table, others);
    CentroidFit fit(table, others, own_extremes, distance,
                    clusters.value_or(clusters_for_classes(table, others)), seed);
    std::vector<std::size_t> sizes = table.class_sizes(others);
    const Points query = fit.metric().embed(table, rows.subspan(first, 1));
    CentroidFit::Member left_out = {table.class_of(rows[first]),
                                    nearest(fit.metric(), fit.centroids(), query, 1).all.front()};
    Row before = first;
    for (const Row fold : sets[set]) {
      if (fold > first) {
        ++sizes[left_out.decision];
        left_out = fit.exchange(fold - 1, left_out, std::exchange(before, fold));
        --sizes[left_out.decision];
      }
      trials.estimates.predictions[fold] =
          fit.label(left_out.home.point).estimate(sizes, trials.estimates.of(fold));
      trials.centroids[fold] = fit.centroids().size();
    }
    monitor.progress("validating", done += sets[set].size(), rows.size());
  });
  return trials;
}

}  // namespace aq
