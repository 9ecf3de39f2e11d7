#include "cluster/summary.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace aq {
namespace {

std::vector<Cluster> count_clusters(const Space& space, const Assignment& assignment) {
  std::vector<Cluster> clusters;
  for (const Row point : assignment.representatives) {
    clusters.push_back(
        {point, space.class_of(point), 0, std::vector<std::size_t>(space.class_codes())});
  }
  for (Row point = 0; point < space.size(); ++point) {
    Cluster& cluster = clusters[assignment.cluster_of[point]];
    ++cluster.size;
    ++cluster.class_sizes[space.class_of(point)];
  }
  // By point, so that a last tie goes to the class met first, whatever the codes.
  for (Row point = 0; point < space.size(); ++point) {
    Cluster& cluster = clusters[assignment.cluster_of[point]];
    const auto claim = [&](Code code) {
      return std::tuple(cluster.class_sizes[code], code == space.class_of(cluster.representative),
                        space.class_sizes()[code]);
    };
    if (claim(space.class_of(point)) > claim(cluster.majority)) {
      cluster.majority = space.class_of(point);
    }
  }
  return clusters;
}

}  // namespace

Clustering summarise(const Space& space, const Assignment& assignment) {
  std::vector<Cluster> clusters = count_clusters(space, assignment);
  RowList order = first_rows(clusters.size());
  std::ranges::sort(order, {}, [&](Row index) {
    return std::pair(space.size() - clusters[index].size, clusters[index].representative);
  });

  Clustering clustering;
  std::vector<std::uint32_t> rank(order.size());
  std::size_t minority = 0;
  for (const Row index : order) {
    rank[index] = clustering.clusters.size();
    minority += clusters[index].size - clusters[index].class_sizes[clusters[index].majority];
    clustering.clusters.push_back(std::move(clusters[index]));
  }
  for (const std::uint32_t index : assignment.cluster_of) {
    clustering.cluster_of.push_back(rank[index]);
  }
  const Fitness& fitness = space.fitness();
  clustering.beta = fitness.beta;
  clustering.classes = fitness.classes;
  clustering.impurity = fitness.impurity(minority);
  clustering.penalty = fitness.penalty(order.size());
  clustering.q = fitness.q(minority, order.size());
  return clustering;
}

}  // namespace aq
