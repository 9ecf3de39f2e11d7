#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "aq/core/parallel.hpp"
#include "cluster/labels.hpp"
#include "cluster/searches/searches.hpp"
#include "cluster/space/partition.hpp"

namespace aq {
namespace {

/// A representative, and the medoids of its cluster's two commonest classes.
struct Split {
  Row representative = vacant;
  std::array<Row, 2> medoids{};
  /// Whether it would not raise q, were it the only one.
  bool harmless = false;
};

/// Makes the split in an ascending set, unless a medoid already stands for another cluster.
bool apply(const Split& split, RowList& set) {
  for (const Row medoid : split.medoids) {
    if (medoid != split.representative && std::ranges::binary_search(set, medoid)) return false;
  }
  std::erase(set, split.representative);
  for (const Row medoid : split.medoids) set.insert(std::ranges::lower_bound(set, medoid), medoid);
  return true;
}

/// Makes the split, unless q would rise.
std::optional<VoronoiPartition::Change> attempt(const Split& split, VoronoiPartition& partition) {
  RowList set = partition.representatives();
  if (!apply(split, set)) return std::nullopt;
  const double q = partition.q();
  VoronoiPartition::Change change = partition.become(set);
  if (partition.q() <= q) return change;
  partition.undo(std::move(change));
  return std::nullopt;
}

/// For each cluster that can be split.
std::vector<Split> propose_splits(const VoronoiPartition& partition) {
  const Space& space = partition.space();
  const RowList representatives = partition.representatives();
  const std::vector<RowList> members = partition.members();
  std::vector<Split> splits(representatives.size());
  const auto propose = [&](std::size_t first, std::size_t end) {
    VoronoiPartition trial = partition;
    for (std::size_t i = first; i < end; ++i) {
      const RowList& cluster = members[partition.slot_of(representatives[i])];
      std::vector<RowList> classes = largest_classes_first(cluster, space.classes());
      std::erase_if(classes, [&](const RowList& own) { return !space.offers_medoid(own); });
      if (classes.size() < 2) continue;
      const std::array medoids{space.medoid(classes[0]), space.medoid(classes[1])};
      if (medoids[0] == medoids[1]) continue;
      splits[i] = {representatives[i], medoids};
      if (auto change = attempt(splits[i], trial)) {
        splits[i].harmless = true;
        trial.undo(std::move(*change));
      }
    }
  };
  parallel_for_runs(splits.size(), 1 + splits.size() / 32, space.size() > 500, propose);
  std::erase_if(splits, [](const Split& split) { return split.representative == vacant; });
  return splits;
}

/// Splits until no split is left that would not raise q, and returns those that would.
std::vector<Split> split_while_harmless(VoronoiPartition& partition, const Monitor& monitor) {
  for (;;) {
    const std::size_t before = partition.size();
    std::vector<Split> splits = propose_splits(partition);
    for (const Split& split : splits) {
      if (split.harmless) attempt(split, partition);
      monitor.progress("TDS clusters", partition.size(), 0);
    }
    if (partition.size() == before) return splits;
  }
}

}  // namespace

RowList tds(const Space& space, const Monitor& monitor) {
  VoronoiPartition partition(space, RowList{space.medoid(first_rows(space.size()))});
  RowList best;
  for (double least = std::numeric_limits<double>::infinity();;) {
    const std::vector<Split> refused = split_while_harmless(partition, monitor);
    RowList set = partition.representatives();
    if (partition.q() < least) {
      least = partition.q();
      best = set;
    }
    // Where one class outnumbers the others in every large region, only several splits in a row
    // help. So all are made, and the search goes on from there.
    for (const Split& split : refused) apply(split, set);
    if (set.size() == partition.size() || set.size() > many_clusters(space) ||
        space.fitness().q(0, set.size()) >= least) {
      return best;
    }
    partition.become(set);
  }
}

}  // namespace aq
