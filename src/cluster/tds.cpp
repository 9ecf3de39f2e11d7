#include <algorithm>
#include <map>
#include <utility>

#include "cluster/partition.hpp"
#include "cluster/searches.hpp"

namespace aq {
namespace {

/// A cluster's members by class, commonest first; of equally common classes, the one met first.
std::vector<RowList> members_by_class(const Partition& partition, Row representative) {
  std::map<Code, RowList> by_code;
  for (const Row point : partition.members(partition.slot_of(representative))) {
    by_code[partition.space().class_of(point)].push_back(point);
  }
  std::vector<RowList> classes;
  classes.reserve(by_code.size());
  for (auto& [code, members] : by_code) classes.push_back(std::move(members));
  std::ranges::sort(classes, {}, [](const RowList& members) {
    return std::pair(-std::ssize(members), members.front());
  });
  return classes;
}

/// Replaces a representative by the medoids of its cluster's two commonest classes, unless q rises.
bool split(Partition& partition, Row representative) {
  const std::vector<RowList> classes = members_by_class(partition, representative);
  if (classes.size() < 2) return false;
  RowList proposed = partition.representatives();
  std::erase(proposed, representative);
  proposed.push_back(partition.space().medoid(classes[0]));
  proposed.push_back(partition.space().medoid(classes[1]));
  std::ranges::sort(proposed);
  if (std::ranges::adjacent_find(proposed) != proposed.end()) return false;

  Partition trial = partition;
  trial.become(proposed);
  if (trial.q() > partition.q()) return false;
  partition = std::move(trial);
  return true;
}

}  // namespace

RowList tds(const Space& space, const Monitor& monitor) {
  Partition partition(space, RowList{space.medoid(first_rows(space.size()))});
  for (bool grown = true; grown;) {
    grown = false;
    for (const Row representative : partition.representatives()) {
      grown |= split(partition, representative);
      monitor.progress("TDS clusters", partition.size(), 0);
    }
  }
  return partition.representatives();
}

}  // namespace aq
