#include "cluster/labels.hpp"
#include "cluster/searches/searches.hpp"
#include "cluster/space/insertions.hpp"

namespace aq {

RowList spam(const Space& space, std::size_t clusters, const Monitor& monitor) {
  const std::vector<RowList> classes =
      largest_classes_first(first_rows(space.size()), space.classes());
  RowList representatives = {space.medoid(classes.front())};
  if (clusters == 1) return representatives;
  VoronoiPartition partition(space, representatives);
  Insertions insertions(partition);
  const auto insert = [&](Row point) {
    insertions.follow(partition.insert(DistancesFrom(space, point)));
  };

  while (partition.size() < clusters) {
    const std::optional<Step> step = insertions.best();
    if (!step) break;
    insert(step->point);
    representatives.push_back(step->point);
    monitor.progress("SPAM additions", partition.size(), clusters);
  }

  // Each in turn gives way to the best candidate for its place, until a whole round changes none.
  for (std::size_t turn = 0, unchanged = 0; unchanged < partition.size(); ++turn, ++unchanged) {
    if (partition.size() == 1 || partition.minority() == 0) break;
    Row& point = representatives[turn % representatives.size()];
    const std::size_t minority = partition.minority();
    insertions.follow(partition.remove({&point, 1}));
    if (const auto step = insertions.best(); step && step->minority < minority) {
      point = step->point;
      unchanged = 0;
    }
    insert(point);
    monitor.progress("SPAM swaps tried", turn + 1, 0);
  }
  return representatives;
}

}  // namespace aq
