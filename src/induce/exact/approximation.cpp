#include "induce/exact/approximation.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "aq/core/error.hpp"
#include "induce/exact/mixed_groups.hpp"

namespace aq {

Approximations::Approximations(const TrainingSet& cases, Conflicts conflicts, double probability,
                               const Monitor& monitor)
    : cases_(cases), conflicts_(conflicts), probability_(probability) {
  if (const bool is_allowed = probability > 0 && probability <= 1; !is_allowed) {
    throw OptionError("--conflicts", "must be a probability above 0 and at most 1");
  }
  for (std::size_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    has_lers_cells_ = has_lers_cells_ || cases.attribute(attribute).has_lers_cells();
  }
  if (has_lers_cells_) {
    judge_characteristic_sets(monitor);
  } else {
    judge_groups();
  }
}

void Approximations::judge_groups() {
  gained_.resize(cases_.concepts().size());
  lost_.resize(cases_.concepts().size());
  std::vector<Code> labels;
  labels.reserve(cases_.size());
  for (const TrainingSet::Concept& run : cases_.concepts()) labels.resize(run.last, run.decision);
  RowList attributes = first_rows(cases_.attribute_count());
  cases_.put_most_varied_first(attributes);
  MixedGroups groups(cases_.case_rows(), labels);
  for (const Row attribute : attributes) groups.split(cases_.attribute(attribute).column());
  for (std::size_t index = 0; index < groups.size(); ++index) judge_group(groups[index]);
}

void Approximations::judge_group(RowSpan group) {
  conflicting_ += group.size();
  for (std::size_t i = 0; i < group.size(); ++i) {
    const std::size_t index = cases_.concept_of(group[i]);
    if (i > 0 && cases_.concept_of(group[i - 1]) == index) continue;
    RowList& list = admits(index, group) ? gained_[index] : lost_[index];
    list.insert(list.end(), group.begin(), group.end());
  }
}

void Approximations::judge_characteristic_sets(const Monitor& monitor) {
  goals_.assign(cases_.concepts().size(), RowSet(cases_.size()));
  admitted_ = RowSet(cases_.size());
  RowList listed;
  for_each_characteristic_set(cases_, [&](RowSpan owners, const SparseRows& members) {
    monitor.check_stop();
    listed.clear();
    members.for_each([&listed](Row member) { listed.push_back(member); });
    const std::size_t index = cases_.concept_of(owners.front());
    const bool is_inside = cases_.concept_of(listed.front()) == cases_.concept_of(listed.back());
    conflicting_ += is_inside ? 0 : owners.size();
    if (!is_inside && !admits(index, listed)) return;
    members.add_to(goals_[index]);
    for (const Row owner : owners) admitted_.insert(owner);
  });
}

/// For an ascending set with several concepts. A tie goes to the larger concept, then to the first.
bool Approximations::admits(std::size_t concept_index, RowSpan members) const {
  if (conflicts_ == Conflicts::probable) {
    const TrainingSet::Concept& run = cases_.concepts()[concept_index];
    const auto own =
        std::ranges::lower_bound(members, run.last) - std::ranges::lower_bound(members, run.first);
    return static_cast<double>(own) / static_cast<double>(members.size()) >= probability_;
  }
  if (conflicts_ != Conflicts::majority) return conflicts_ == Conflicts::possible;
  std::size_t winner = 0;
  std::pair<std::size_t, std::size_t> most;
  while (!members.empty()) {
    const std::size_t index = cases_.concept_of(members.front());
    const TrainingSet::Concept& run = cases_.concepts()[index];
    const std::size_t count = std::ranges::lower_bound(members, run.last) - members.begin();
    if (std::pair(count, run.size()) > most)
      std::tie(winner, most) = std::pair(index, std::pair(count, run.size()));
    members = members.subspan(count);
  }
  return winner == concept_index;
}

RowSet Approximations::goal(std::size_t concept_index) const {
  if (has_lers_cells_) return goals_[concept_index];
  RowSet goal = cases_.members(concept_index);
  for (const Row position : gained_[concept_index]) goal.insert(position);
  for (const Row position : lost_[concept_index]) goal.erase(position);
  return goal;
}

std::vector<Code> Approximations::seed(std::size_t concept_index, Row position) const {
  if (!has_lers_cells_) return cases_.describe(position);
  if (cases_.concept_of(position) == concept_index && admitted_.contains(position)) {
    return shared_codes(cases_, position, position);
  }
  Row owner = cases_.concepts()[concept_index].first;
  while (!admitted_.contains(owner) || !is_in_set_of(cases_, owner, position)) ++owner;
  return shared_codes(cases_, owner, position);
}

}  // namespace aq
