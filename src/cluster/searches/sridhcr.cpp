#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>

#include "aq/core/parallel.hpp"
#include "cluster/searches/searches.hpp"
#include "cluster/space/deletions.hpp"
#include "cluster/space/insertions.hpp"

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
  VoronoiPartition partition(space, start);
  Insertions insertions(partition);
  Deletions deletions(partition);
  const auto q_after = [&](const std::optional<Step>& step, std::size_t clusters) {
    return step ? space.fitness().q(step->minority, clusters)
                : std::numeric_limits<double>::infinity();
  };

  std::optional<Step> insertion = insertions.best();
  std::optional<Step> deletion = deletions.best();
  // The two sides only read the partition, so a thread that has run out of restarts can take one.
  const auto follow = [&](const Moves& moves, const DistancesFrom* inserted) {
    const auto follow_side = [&](std::size_t side) {
      if (side == 0) {
        insertions.follow(moves);
        insertion = insertions.best();
      } else {
        inserted != nullptr ? deletions.follow_insertion(*inserted, moves)
                            : deletions.follow_removal(moves);
        deletion = deletions.best();
      }
    };
    parallel_for(2, std::ref(follow_side), space.size() > Space::most_stored);
  };

  for (;; on_step()) {
    const double grown = q_after(insertion, partition.size() + 1);
    const double shrunk = q_after(deletion, partition.size() - 1);
    if (deletion && shrunk < partition.q() && shrunk <= grown) {
      follow(partition.remove({&deletion->point, 1}), nullptr);
    } else if (insertion && grown <= partition.q()) {
      const DistancesFrom point(space, insertion->point);
      follow(partition.insert(point), &point);
    } else {
      return {partition.representatives(), partition.q()};
    }
  }
}

const Descent& best_of(std::span<const Descent> descents) {
  return *std::ranges::min_element(descents, {}, &Descent::q);
}

/// Where one class outnumbers the others in every large region, no single step helps a few
/// clusters, though many would do better.
bool may_have_stalled(const Space& space, const Descent& descent) {
  const std::size_t many = many_clusters(space);
  return 2 * descent.representatives.size() < space.fitness().classes + many &&
         descent.q > space.fitness().q(0, many);
}

}  // namespace

RowList sridhcr(const Space& space, const ClusterOptions& options, const Monitor& monitor) {
  std::vector<Descent> descents(options.restarts.value_or(default_restarts(space)));
  std::atomic<std::size_t> done = 0;
  const auto report = [&] { monitor.progress("SRIDHCR restarts", done, descents.size()); };

  // On a large table each descent holds many counts: two run at a time, and share the threads.
  const std::size_t at_once = space.size() > Space::most_stored ? 2 : descents.size();
  const auto restart_up_to = [&](std::size_t end, bool from_many) {
    for (std::size_t first = done; first < end; first += at_once) {
      const auto restart = [&](std::size_t i) {
        Random random(options.seed, first + i);
        const RowList start = from_many ? space.draw_candidates(many_clusters(space), random)
                                        : random_start(space, random);
        descents[first + i] = descend(space, start, report);
        ++done;
      };
      parallel_for(std::min(at_once, end - first), restart, space.size() > 50);
    }
  };
  const std::size_t early = descents.size() - std::min<std::size_t>(2, descents.size() / 2);
  restart_up_to(early, false);
  restart_up_to(descents.size(),
                may_have_stalled(space, best_of(std::span(descents).first(early))));
  return best_of(descents).representatives;
}

}  // namespace aq
