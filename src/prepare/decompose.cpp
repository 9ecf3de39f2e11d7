#include "aq/prepare/decompose.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <utility>

#include "aq/cluster/kmeans.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/distance/neighbours.hpp"
#include "aq/table/text.hpp"
#include "classify/neighbour_vote.hpp"
#include "cluster/labels.hpp"
#include "cluster/sample.hpp"
#include "prepare/merging.hpp"

// Until the end, subclasses hold point numbers: places among the rows that are decomposed.

namespace aq {
namespace {

/// Subclasses for one class, before the small ones are dissolved.
struct Draft {
  /// Each ascending.
  Subclasses parts;
  /// One for each part.
  Points centres;
  /// The class's points that are in no part.
  RowList strays;
};

/// Strays, and the points of parts under `min_rows`, join the part with the nearest centre.
Subclasses settle(const Metric& metric, const Points& points, Draft draft, std::size_t min_rows) {
  Subclasses kept;
  RowList kept_indices;
  for (Row i = 0; i < draft.parts.size(); ++i) {
    RowList& part = draft.parts[i];
    if (part.size() < std::max<std::size_t>(min_rows, 1)) {
      draft.strays.insert(draft.strays.end(), part.begin(), part.end());
    } else {
      kept.push_back(std::move(part));
      kept_indices.push_back(i);
    }
  }
  if (draft.strays.empty()) return kept;
  if (kept.empty()) {
    kept.push_back(std::move(draft.strays));
  } else {
    const NeighbourLists homes =
        nearest(metric, draft.centres.select(kept_indices), points.select(draft.strays), 1);
    for (std::size_t i = 0; i < draft.strays.size(); ++i) {
      kept[homes[i][0].point].push_back(draft.strays[i]);
    }
  }
  for (RowList& part : kept) std::ranges::sort(part);
  return kept;
}

/// A part for each cluster in which the class is the majority.
Draft draft_from_clusters(const Points& points, const Clustering& clustering, Code code,
                          const RowList& members) {
  Draft draft;
  std::map<std::uint32_t, RowList> by_cluster;
  for (const Row point : members) {
    const std::uint32_t cluster = clustering.cluster_of[point];
    const bool at_home = clustering.clusters[cluster].majority == code;
    (at_home ? by_cluster[cluster] : draft.strays).push_back(point);
  }
  RowList representatives;
  for (auto& [cluster, part] : by_cluster) {
    representatives.push_back(clustering.clusters[cluster].representative);
    draft.parts.push_back(std::move(part));
  }
  draft.centres = points.select(representatives);
  return draft;
}

Draft draft_by_kmeans(const Metric& metric, const Points& points, const RowList& members,
                      const DecomposeOptions& options, std::uint64_t seed) {
  const std::size_t roomy = members.size() / (2 * std::max<std::size_t>(options.min_rows, 1));
  const std::size_t clusters = std::min(std::max<std::size_t>(roomy, 2), options.subclasses);
  constexpr std::size_t most_fitted = 20'000;
  KMeans means = kmeans(metric, points.select(plain_sample(members, most_fitted, seed)),
                        {.clusters = clusters, .seed = seed});
  if (members.size() > most_fitted) {
    means = kmeans_from(metric, points.select(members), means.centroids, 0);
  }
  Draft draft{means.members(), std::move(means.centroids), {}};
  for (RowList& part : draft.parts) {
    for (Row& point : part) point = members[point];
  }
  return draft;
}

/// Whether a row's nearest neighbour shares its class more often than chance, by three standard
/// errors. If not, clusters say nothing about the classes, however well they fit their own rows.
bool classes_have_places(const Table& table, RowSpan rows, const Metric& metric,
                         const Points& points, std::uint64_t seed) {
  constexpr std::size_t most_voters = 10'000;
  constexpr std::size_t most_asked = 2'000;
  if (rows.size() < 2) return false;
  RowList voters = plain_sample(first_rows(rows.size()), most_voters, seed);
  const Points voting = points.select(voters);
  for (Row& voter : voters) voter = rows[voter];
  const RowList asked = plain_sample(voters, most_asked, seed);
  const std::vector<Prediction> votes =
      NeighbourVote(table, voters, metric, voting, 1).predict_rows(asked);

  // By chance a vote is right as often as its class is common.
  const std::vector<std::size_t> sizes = table.class_sizes(asked);
  double expected = 0;
  double variance = 0;
  for (const Prediction& vote : votes) {
    const double share =
        static_cast<double>(sizes[vote.decision]) / static_cast<double>(asked.size());
    expected += share;
    variance += share * (1 - share);
  }
  return static_cast<double>(count_right(table, asked, votes)) > expected + 3 * std::sqrt(variance);
}

/// `classes` holds rows of the table.
Decomposition name_subclasses(const Table& table, std::vector<Subclasses> classes) {
  std::vector<Subclasses> by_code(table.class_count(), Subclasses(1));
  for (Subclasses& parts : classes) {
    std::ranges::sort(parts, {},
                      [](const RowList& rows) { return std::pair(-std::ssize(rows), rows[0]); });
    const Code code = table.class_of(parts[0][0]);
    by_code[code] = std::move(parts);
  }

  const Attribute& decision = table.schema().decision;
  Attribute subclasses{decision.name, Type::nominal, {}};
  std::vector<Code> class_of;
  std::vector<Code> firsts;
  // Classes that differ only in case share a counter, or a reader would take them for one.
  std::map<std::string, std::size_t> numbers;
  for (Code code = 0; code < by_code.size(); ++code) {
    firsts.push_back(class_of.size());
    class_of.resize(class_of.size() + by_code[code].size(), code);
    const std::string stem = decision.values[code] + '_';
    std::size_t& number = numbers[value_key(stem)];
    while (subclasses.values.size() < class_of.size()) {
      subclasses.values.push_back(aq::format("{}{}", stem, ++number));
    }
  }

  std::vector<Code> labels(table.row_count());
  std::ranges::transform(table.classes(), labels.begin(), [&](Code code) { return firsts[code]; });
  for (const Subclasses& parts : by_code) {
    for (Code i = 1; i < parts.size(); ++i) {
      for (const Row row : parts[i]) labels[row] += i;
    }
  }
  return {table.relabelled(std::move(subclasses), std::move(labels)), std::move(class_of)};
}

}  // namespace

Decomposition decompose(const Table& table, RowSpan rows, const DistanceOptions& distance,
                        const DecomposeOptions& options, const ClusterOptions& clustering,
                        const Monitor& monitor) {
  if (rows.empty()) throw DataError("there are no rows to decompose");
  if (options.subclasses == 0) throw OptionError("--subclasses", "must be at least 1");
  const Metric metric(table, rows, distance);
  const Points points = metric.embed(table, rows);
  const std::vector<Code> codes = classes_of(table, rows);
  const std::vector<RowList> members = group_by_class(first_rows(rows.size()), codes);

  const bool per_class = options.method == Decompose::per_class;
  const bool merging = per_class && options.merge;
  const bool in_vain =
      merging && !classes_have_places(table, rows, metric, points, clustering.seed);
  const Clustering clusters =
      per_class ? Clustering{} : cluster_points(metric, points, codes, clustering, monitor);
  const auto draft = [&](const RowList& own) {
    return per_class ? draft_by_kmeans(metric, points, own, options, clustering.seed)
                     : draft_from_clusters(points, clusters, codes[own.front()], own);
  };
  std::vector<Subclasses> classes(members.size());
  std::atomic<std::size_t> done = 0;
  const auto split_class = [&](std::size_t i) {
    classes[i] = in_vain ? Subclasses{members[i]}
                         : settle(metric, points, draft(members[i]), options.min_rows);
    for (RowList& part : classes[i]) {
      for (Row& point : part) point = rows[point];
    }
    monitor.progress("splitting classes", ++done, classes.size());
  };
  parallel_for(classes.size(), split_class, rows.size() > 500);

  if (merging && !in_vain) merge_subclasses(table, rows, classes, clustering.seed, monitor);
  return name_subclasses(table, std::move(classes));
}

}  // namespace aq
