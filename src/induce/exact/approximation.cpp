#include "induce/exact/approximation.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "aq/core/dispatch.hpp"
#include "aq/core/random.hpp"

namespace aq {
namespace {

/// Hashes whole columns, also in rows that are no cases: that is many times faster than picking.
AQ_DISPATCHED void add_to_hashes(const Column& column, std::uint32_t factor,
                                 std::span<std::uint32_t> hashes) {
  column.with_codes([=](const auto* cells) {
    for (std::size_t row = 0; row < hashes.size(); ++row) hashes[row] += cells[row] * factor;
  });
}

/// A case in the low half, under a hash of its cells.
using Hashed = std::uint64_t;

std::vector<Hashed> hash_cases(const TrainingSet& cases, Random& random) {
  std::vector<std::uint32_t> by_row(cases.table().row_count());
  for (std::size_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    const auto factor = static_cast<std::uint32_t>(random.next());
    add_to_hashes(cases.attribute(attribute).column(), factor | 1U, by_row);
  }
  std::vector<Hashed> hashed(cases.size());
  for (Row position = 0; position < cases.size(); ++position) {
    hashed[position] = Hashed{by_row[cases.table_row(position)]} << 32U | position;
  }
  return hashed;
}

/// Keeps the cases that hash like one of another concept, and by chance about a tenth of the rest.
void sieve(const TrainingSet& cases, std::vector<Hashed>& hashed, std::uint64_t factor) {
  constexpr std::uint8_t seen = 1;
  constexpr std::uint8_t mixed = 2;
  const int bits = std::bit_width(4 * hashed.size());
  std::vector<std::uint8_t> slots(std::size_t{1} << bits);
  const auto slot = [=, data = slots.data()](Hashed item) -> std::uint8_t& {
    return data[(item >> 32U) * factor >> (64 - bits)];
  };
  std::span<const Hashed> rest = hashed;
  for (const TrainingSet::Concept& run : cases.concepts()) {
    const auto is_before_end = [&run](Hashed item) { return static_cast<Row>(item) < run.last; };
    const auto own = rest.first(std::ranges::partition_point(rest, is_before_end) - rest.begin());
    if (run.first > 0) {
      for (const Hashed item : own) slot(item) |= (slot(item) & seen) * mixed;
    }
    if (run.last < cases.size()) {
      for (const Hashed item : own) slot(item) |= seen;
    }
    rest = rest.subspan(own.size());
  }
  std::size_t kept = 0;
  for (const Hashed item : hashed) {
    hashed[kept] = item;
    kept += slot(item) / mixed;
  }
  hashed.resize(kept);
}

}  // namespace

Approximations::Approximations(const TrainingSet& cases, Conflicts conflicts)
    : cases_(cases), conflicts_(conflicts) {
  for (std::size_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    has_lers_cells_ = has_lers_cells_ || cases.attribute(attribute).has_lers_cells();
  }
  if (has_lers_cells_) {
    judge_characteristic_sets();
  } else {
    judge_groups();
  }
}

/// Only cases that hash like one of another concept are compared.
void Approximations::judge_groups() {
  gained_.resize(cases_.concepts().size());
  lost_.resize(cases_.concepts().size());
  Random random(0);
  std::vector<Hashed> hashed = hash_cases(cases_, random);
  for (std::size_t before = 2 * hashed.size(); !hashed.empty() && 2 * hashed.size() <= before;) {
    before = hashed.size();
    sieve(cases_, hashed, random.next() | 1U);
  }
  std::ranges::sort(hashed);
  RowList chain;
  for (std::size_t next = 0; next < hashed.size();) {
    chain.clear();
    for (const Hashed first = hashed[next];
         next < hashed.size() && hashed[next] >> 32U == first >> 32U; ++next) {
      chain.push_back(static_cast<Row>(hashed[next]));
    }
    while (!chain.empty() && cases_.concept_of(chain.front()) != cases_.concept_of(chain.back())) {
      const std::vector<Code> codes = cases_.describe(chain.front());
      const auto differs = [&](Row other) { return cases_.describe(other) != codes; };
      const auto group = std::stable_partition(chain.begin(), chain.end(), differs);
      judge_group({group, chain.end()});
      chain.erase(group, chain.end());
    }
  }
}

void Approximations::judge_group(RowSpan group) {
  if (cases_.concept_of(group.front()) == cases_.concept_of(group.back())) return;
  conflicting_ += group.size();
  for (std::size_t i = 0; i < group.size(); ++i) {
    const std::size_t index = cases_.concept_of(group[i]);
    if (i > 0 && cases_.concept_of(group[i - 1]) == index) continue;
    RowList& list = admits(index, group) ? gained_[index] : lost_[index];
    list.insert(list.end(), group.begin(), group.end());
  }
}

void Approximations::judge_characteristic_sets() {
  goals_.assign(cases_.concepts().size(), RowSet(cases_.size()));
  admitted_ = RowSet(cases_.size());
  RowList listed;
  for_each_characteristic_set(cases_, [&](RowSpan owners, const SparseRows& members) {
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
