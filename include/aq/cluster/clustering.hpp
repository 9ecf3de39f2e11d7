#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/distance/metric.hpp"

namespace aq {

enum class Algorithm : std::uint8_t {
  sridhcr,  ///< Steepest descent by insertions and deletions, with random restarts.
  spam,     ///< Greedy additions up to a given number, then swaps.
  tds,      ///< Top-down splitting.
  scec,     ///< Evolution of sets of representatives.
  ahsc,     ///< Bottom-up merging.
  pam,      ///< k-medoids, which does not see the classes.
  kmeans,   ///< Nor does k-means.
};

/// As `--algorithm` spells it.
std::string_view algorithm_name(Algorithm algorithm);

/// Whether the algorithm uses ClusterOptions::clusters.
bool takes_cluster_count(Algorithm algorithm);

struct ClusterOptions {
  Algorithm algorithm = Algorithm::sridhcr;
  /// The price of clusters beyond one a class: above 0, at most 2.
  double beta = 0.1;
  /// SPAM needs it. PAM and k-means default to one a class. For AHSC it is the most allowed, by
  /// default one a class and the root of the rows.
  std::optional<std::size_t> clusters;
  /// SRIDHCR. Unset: 50, falling to 2 as the table grows.
  std::optional<std::size_t> restarts;
  /// SCEC.
  std::size_t population = 400;
  std::size_t generations = 1500;
  /// The most rows that may become representatives; a larger table is sampled, with a note.
  /// Unset: 5,000, or fewer on a table so large that they would cost too much time or memory.
  std::optional<std::size_t> candidates;
  std::uint64_t seed = 1;
};

struct Cluster {
  Row representative = 0;
  /// Of equally common classes, the representative's, then the one with more rows in all.
  Code majority = 0;
  std::size_t size = 0;
  /// By class code, up to the highest among the clustered rows.
  std::vector<std::size_t> class_sizes;
};

/// Each row is in the cluster of its nearest representative (for k-means, of its nearest centroid),
/// and each representative in its own. The figures count every row, sampled or not.
struct Clustering {
  Algorithm algorithm = Algorithm::sridhcr;
  double beta = 0;
  /// impurity + beta x penalty.
  double q = 0;
  /// The share of rows outside their cluster's majority class.
  double impurity = 0;
  double penalty = 0;
  /// The classes that the rows have.
  std::size_t classes = 0;
  /// The rows that could become representatives, if they were a sample.
  std::optional<std::size_t> sampled_candidates;
  /// Largest first.
  std::vector<Cluster> clusters;
  /// Parallel to the rows that were clustered.
  std::vector<std::uint32_t> cluster_of;
};

/// Clusters at least one row, with distances scaled by `rows` alone.
Clustering cluster_rows(const Table& table, RowSpan rows, const DistanceOptions& distance = {},
                        const ClusterOptions& options = {}, const Monitor& monitor = {});

/// The same for rows that are already embedded. Representatives are point numbers.
Clustering cluster_points(const Metric& metric, const Points& points, std::span<const Code> classes,
                          const ClusterOptions& options = {}, const Monitor& monitor = {});

}  // namespace aq
