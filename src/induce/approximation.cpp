#include "induce/approximation.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "aq/core/random.hpp"
#include "induce/partial_star.hpp"

namespace aq {
namespace {

constexpr Row no_case = ~Row{0};

bool is_concept_cell(const AttributeBlocks& blocks, Code code) {
  return !blocks.is_known(code) && blocks.missing_kind(code) == Missing::concept_value;
}

/// Whether the case is in the block of this one value.
bool has_value(const AttributeBlocks& blocks, std::uint32_t attribute, Code value, Row position) {
  if (!blocks.is_ordered()) return blocks.satisfies({attribute, Relation::equal, value}, position);
  return blocks.satisfies({attribute, Relation::at_most, value}, position) &&
         blocks.satisfies({attribute, Relation::at_least, value}, position);
}

/// Whether `other` is in the block of some value that `owner`'s attribute-concept cell stands for.
bool shares_value(const AttributeBlocks& blocks, std::uint32_t attribute, Row owner, Row other) {
  std::span<const Code> values = blocks.concept_values(owner);
  const Code code = blocks.code(other);
  if (blocks.is_known(code)) return std::ranges::binary_search(values, code);
  if (!is_concept_cell(blocks, code)) {
    return !values.empty() && blocks.missing_kind(code) == Missing::any;
  }
  const std::span<const Code> theirs = blocks.concept_values(other);
  if (theirs.empty()) return false;
  values = {std::ranges::lower_bound(values, theirs.front()),
            std::ranges::upper_bound(values, theirs.back())};
  return std::ranges::any_of(
      values, [&](Code value) { return has_value(blocks, attribute, value, other); });
}

/// The first such value in the concept's own rows: the order of codes depends on other rows too.
Code first_shared_value(const TrainingSet& cases, std::uint32_t attribute, Row owner, Row other) {
  const AttributeBlocks& blocks = cases.attribute(attribute);
  if (blocks.is_known(blocks.code(other))) return blocks.code(other);
  for (Row member = cases.concepts()[cases.concept_of(owner)].first;; ++member) {
    const Code value = blocks.code(member);
    if (blocks.is_known(value) && has_value(blocks, attribute, value, other)) return value;
  }
}

std::vector<std::uint64_t> hash_cases(const TrainingSet& cases) {
  std::vector<std::uint64_t> hashes(cases.size());
  Random multipliers(0);
  for (std::size_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    cases.attribute(attribute).column().with_codes(
        [&, factor = multipliers.next()](const auto* cells) {
          for (Row position = 0; position < hashes.size(); ++position) {
            hashes[position] += cells[cases.table_row(position)] * factor;
          }
        });
  }
  return hashes;
}

}  // namespace

SparseRows characteristic_set(const TrainingSet& cases, Row position) {
  SparseRows members(cases.all());
  std::vector<std::uint32_t> concept_cells;
  for (std::uint32_t attribute = 0; attribute < cases.attribute_count() && members.count() > 1;
       ++attribute) {
    const AttributeBlocks& blocks = cases.attribute(attribute);
    const Code code = blocks.code(position);
    if (is_concept_cell(blocks, code) && !blocks.concept_values(position).empty())
      concept_cells.push_back(attribute);
    for (const Selector& selector : selectors_of_cell(blocks, attribute, code))
      cases.narrow(members, selector);
  }
  for (const std::uint32_t attribute : concept_cells) {
    members.assign_filtered(members, [&](Word bits, std::size_t index) {
      for_each_bit(bits, index, [&](Row other) {
        if (!shares_value(cases.attribute(attribute), attribute, position, other))
          bits &= ~bit_of(other);
      });
      return bits;
    });
  }
  members.shrink_to_fit();
  return members;
}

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

/// Chains the cases that hash alike; only a chain with two concepts is looked at again.
void Approximations::judge_groups() {
  gained_.resize(cases_.concepts().size());
  lost_.resize(cases_.concepts().size());
  const std::vector<std::uint64_t> hashes = hash_cases(cases_);
  const int bits = std::bit_width(2 * cases_.size());
  RowList latest(std::size_t{1} << bits, no_case);
  RowList previous(cases_.size());
  for (Row position = 0; position < cases_.size(); ++position) {
    std::size_t slot = (hashes[position] * 0x9e3779b97f4a7c15U) >> (64 - bits);
    while (latest[slot] != no_case && hashes[latest[slot]] != hashes[position])
      slot = (slot + 1) & (latest.size() - 1);
    previous[position] = std::exchange(latest[slot], position);
  }
  RowList chain;
  for (auto position = static_cast<Row>(cases_.size()); position-- > 0;) {
    if (previous[position] == no_case) continue;
    chain.clear();
    for (Row link = position; link != no_case; link = std::exchange(previous[link], no_case))
      chain.push_back(link);
    std::ranges::reverse(chain);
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
  admitted_.resize(cases_.concepts().size());
  RowList listed;
  for (Row position = 0; position < cases_.size(); ++position) {
    SparseRows members = characteristic_set(cases_, position);
    listed.clear();
    members.for_each([&listed](Row member) { listed.push_back(member); });
    const std::size_t index = cases_.concept_of(position);
    const bool is_inside = cases_.concept_of(listed.front()) == cases_.concept_of(listed.back());
    conflicting_ += is_inside ? 0 : 1;
    if (is_inside || admits(index, listed))
      admitted_[index].push_back({position, std::move(members)});
  }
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
  if (has_lers_cells_) {
    RowSet goal(cases_.size());
    for (const Admitted& set : admitted_[concept_index]) set.members.add_to(goal);
    return goal;
  }
  RowSet goal = cases_.members(concept_index);
  for (const Row position : gained_[concept_index]) goal.insert(position);
  for (const Row position : lost_[concept_index]) goal.erase(position);
  return goal;
}

std::vector<Code> Approximations::seed(std::size_t concept_index, Row position) const {
  if (!has_lers_cells_) return cases_.describe(position);
  const std::vector<Admitted>& sets = admitted_[concept_index];
  auto set = std::ranges::lower_bound(sets, position, {}, &Admitted::owner);
  if (set == sets.end() || set->owner != position) {
    set = std::ranges::find_if(
        sets, [position](const Admitted& other) { return other.members.contains(position); });
  }
  std::vector<Code> codes = cases_.describe(set->owner);
  for (std::uint32_t attribute = 0; attribute < codes.size(); ++attribute) {
    const AttributeBlocks& blocks = cases_.attribute(attribute);
    if (is_concept_cell(blocks, codes[attribute]) &&
        shares_value(blocks, attribute, set->owner, position)) {
      codes[attribute] = first_shared_value(cases_, attribute, set->owner, position);
    }
  }
  return codes;
}

}  // namespace aq
