#include <algorithm>
#include <atomic>
#include <limits>

#include "aq/core/parallel.hpp"
#include "cluster/deletions.hpp"
#include "cluster/insertions.hpp"
#include "cluster/searches.hpp"

namespace aq {
namespace {

struct Descent {
  RowList representatives;
  double q = 0;
};

/// A restart's work is about points x candidates. The number is even, to keep two threads busy.
std::size_t default_restarts(const Space& space) {
  constexpr std::size_t work = 250'000'000;
  const std::size_t affordable = work / (space.size() * space.candidates().size());
  return std::clamp<std::size_t>(affordable / 2 * 2, 2, 50);
}

Descent descend(const Space& space, RowSpan start, const std::function<void()>& on_step) {
  Partition partition(space, start);
  Insertions insertions(partition);
  Deletions deletions(partition);
  const auto q_after = [&](const std::optional<Step>& step, std::size_t clusters) {
    return step ? space.fitness().q(step->minority, clusters)
                : std::numeric_limits<double>::infinity();
  };

  for (;; on_step()) {
    const std::optional<Step> insertion = insertions.best();
    const std::optional<Step> deletion = deletions.best();
    const double grown = q_after(insertion, partition.size() + 1);
    const double shrunk = q_after(deletion, partition.size() - 1);
    if (deletion && shrunk < partition.q() && shrunk <= grown) {
      const Moves moves = partition.remove({&deletion->point, 1});
      insertions.follow(moves);
      deletions.follow_removal(moves);
    } else if (insertion && grown <= partition.q()) {
      const DistancesFrom point(space, insertion->point);
      const Moves moves = partition.insert(point);
      insertions.follow(moves);
      deletions.follow_insertion(point, moves);
    } else {
      return {partition.representatives(), partition.q()};
    }
  }
}

}  // namespace

RowList sridhcr(const Space& space, const ClusterOptions& options, const Monitor& monitor) {
  std::vector<Descent> descents(options.restarts.value_or(default_restarts(space)));
  std::atomic<std::size_t> done = 0;
  const auto report = [&] { monitor.progress("SRIDHCR restarts", done, descents.size()); };

  // On a large table each descent holds many counts: two run at a time, and share the threads.
  const std::size_t at_once = space.size() > Space::most_stored ? 2 : descents.size();
  for (std::size_t first = 0; first < descents.size(); first += at_once) {
    const auto restart = [&](std::size_t i) {
      Random random(options.seed, first + i);
      descents[first + i] = descend(space, random_start(space, random), report);
      ++done;
    };
    parallel_for(std::min(at_once, descents.size() - first), restart, space.size() > 50);
  }
  return std::ranges::min_element(descents, {}, &Descent::q)->representatives;
}

}  // namespace aq
