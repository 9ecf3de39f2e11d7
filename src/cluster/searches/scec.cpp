#include <algorithm>
#include <iterator>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "cluster/searches/searches.hpp"
#include "cluster/space/partition.hpp"

namespace aq {
namespace {

/// The share of children that are not plain copies.
constexpr double varied = 0.95;

/// A child starts as a copy of a parent's partition, so it costs only what differs.
struct Individual {
  RowList representatives;
  VoronoiPartition partition;
  double q = 0;
};
using Population = std::vector<Individual>;

/// With many classes, counting a child afresh is cheaper than copying its parent's counts.
bool keeps_counts(const Space& space) { return space.class_codes() <= 16; }

void check_memory(const Space& space, std::size_t population) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30U;
  // On a hard table the sets grow to about a quarter of the points.
  const std::size_t clusters = std::max(space.size() / 4, 2 * space.fitness().classes);
  const std::size_t per_cluster = 12 + (keeps_counts(space) ? 4 * space.class_codes() : 0);
  const std::size_t bytes = 2 * (8 * space.size() + clusters * per_cluster + 256);
  if (population <= most_bytes / bytes) return;
  throw OptionError("--population",
                    aq::format("must be {} or less, or SCEC would need over 1 GB for this table",
                               most_bytes / bytes));
}

const Individual& tournament(const Population& population, Random& random) {
  const Individual& first = population[random.below(population.size())];
  const Individual& second = population[random.below(population.size())];
  return second.q < first.q ? second : first;
}

/// Inserts, deletes or replaces one representative.
RowList mutation(const Space& space, RowList set, Random& random) {
  enum Kind : std::uint8_t { insertion, deletion, replacement };
  const auto kind = static_cast<Kind>(random.below(3));
  const Row newcomer = space.candidates()[random.below(space.candidates().size())];
  if (kind != deletion && std::ranges::binary_search(set, newcomer)) return set;
  if (kind == deletion && set.size() == 1) return set;
  if (kind != insertion) set.erase(set.begin() + std::ptrdiff_t(random.below(set.size())));
  if (kind != deletion) set.insert(std::ranges::lower_bound(set, newcomer), newcomer);
  return set;
}

/// Keeps the shared representatives, and each other one with probability 1/2.
RowList crossover(const RowList& mother, const RowList& father, Random& random) {
  RowList both;
  std::ranges::merge(mother, father, std::back_inserter(both));
  RowList child;
  for (std::size_t i = 0; i < both.size(); ++i) {
    const bool shared = i + 1 < both.size() && both[i] == both[i + 1];
    if (shared || random.below(2) == 0) child.push_back(both[i]);
    if (shared) ++i;
  }
  return child.empty() ? mother : child;
}

void breed(const Population& parents, double mutation_rate, Random& random, Individual& child) {
  child = tournament(parents, random);
  RowList& set = child.representatives;
  const double draw = random.unit();
  if (draw >= varied) return;
  set = draw < mutation_rate ? mutation(child.partition.space(), std::move(set), random)
                             : crossover(set, tournament(parents, random).representatives, random);
  if (!child.partition.become(set).steps.empty()) child.q = child.partition.q();
}

}  // namespace

RowList scec(const Space& space, const ClusterOptions& options, const Monitor& monitor) {
  check_memory(space, options.population);
  Population parents;
  parents.reserve(options.population);
  const auto counts =
      keeps_counts(space) ? VoronoiPartition::Counts::kept : VoronoiPartition::Counts::none;
  for (Random random(options.seed); parents.size() < options.population;) {
    VoronoiPartition partition(space, random_start(space, random), counts);
    const double q = partition.q();
    parents.push_back({partition.representatives(), std::move(partition), q});
  }
  Population children = parents;
  Individual best = parents.front();
  const auto remember_best = [&] {
    for (const Individual& individual : parents) {
      if (individual.q < best.q) best = individual;
    }
  };

  remember_best();
  for (std::size_t generation = 1; generation <= options.generations; ++generation) {
    const double left = static_cast<double>(options.generations - generation) /
                        static_cast<double>(std::max<std::size_t>(1, options.generations - 1));
    const auto make_child = [&](std::size_t i) {
      Random random(options.seed, generation * children.size() + i);
      breed(parents, varied * left, random, children[i]);
    };
    parallel_for(children.size(), make_child, children.size() * space.size() > 50'000);
    std::swap(parents, children);
    remember_best();
    monitor.progress("SCEC generations", generation, options.generations);
    if (best.q == 0) break;
  }
  return best.representatives;
}

}  // namespace aq
