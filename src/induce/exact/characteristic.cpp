#include "induce/exact/characteristic.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace aq {
namespace {

bool is_concept_cell(const AttributeBlocks& blocks, Code code) {
  return !blocks.is_known(code) && blocks.missing_kind(code) == Missing::concept_value;
}

/// Whether the case is in the block of this one value.
bool has_value(const AttributeBlocks& blocks, std::uint32_t attribute, Code value, Row position) {
  const Relation relation = blocks.is_ordered() ? Relation::between : Relation::equal;
  return blocks.satisfies({attribute, relation, value, value}, position);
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

/// The bin that this cell narrows a set to, or 0.
std::size_t narrowing_bin(const AttributeBlocks& blocks, Row position) {
  const Code code = blocks.code(position);
  const bool narrows = blocks.is_known(code) || blocks.missing_kind(code) == Missing::plain;
  return narrows ? blocks.bin_of(code) : 0;
}

/// Keeps the cases of `source` that are in the bin or wild.
void narrow_to_bin(const AttributeBlocks& blocks, std::size_t bin, const SparseRows& source,
                   SparseRows& result) {
  const Word* const none = blocks.bitset(0);
  const Word* const up_to = blocks.bitset(bin);
  const bool is_cumulative = blocks.is_ordered() && bin <= blocks.bin_count();
  const Word* const below = is_cumulative ? blocks.bitset(bin - 1) : none;
  const Word* const wild = blocks.has_wild_cells() ? wild_cells(blocks) : none;
  result.assign_filtered(source, [=](Word bits, std::size_t index) {
    return bits & ((up_to[index] ^ below[index]) | wild[index]);
  });
}

/// Drops from `members`, already narrowed to the owner's bins, those that its very cells exclude.
void narrow_to_cells(const TrainingSet& cases, Row owner, SparseRows& members) {
  for (std::uint32_t attribute = 0; attribute < cases.attribute_count() && members.count() > 1;
       ++attribute) {
    const AttributeBlocks& blocks = cases.attribute(attribute);
    const Code code = blocks.code(owner);
    if (narrowing_bin(blocks, owner) == 0 && !is_concept_cell(blocks, code)) continue;
    const bool is_whole_bin =
        blocks.is_known(code) ? !blocks.shares_bin(code) : !is_concept_cell(blocks, code);
    if (is_whole_bin && !blocks.has_wild_cells()) continue;
    members.assign_filtered(members, [&](Word bits, std::size_t index) {
      const Word doubtful = is_whole_bin ? bits & wild_cells(blocks)[index] : bits;
      for_each_bit(doubtful, index, [&](Row member) {
        if (!agrees(blocks, attribute, owner, member)) bits &= ~bit_of(member);
      });
      return bits;
    });
  }
}

/// Sorts the cases into a tree with a level for each attribute and a branch for each bin, so that
/// those that start alike share the work of narrowing.
class SetFinder {
 public:
  using Visit = std::function<void(RowSpan, const SparseRows&)>;

  SetFinder(const TrainingSet& cases, const Visit& visit)
      : cases_(cases), visit_(visit), bins_(cases.size()) {}

  void find_all() {
    RowList owners = first_rows(cases_.size());
    sets_.emplace_back(cases_.all());
    std::vector<Branch> open = {{owners, 0, 0}};
    while (!open.empty()) {
      Branch branch = open.back();
      open.pop_back();
      if (branch.level > 0) narrow(branch);
      if (branch.level == cases_.attribute_count() || sets_[branch.set].count() == 1) {
        finish(branch);
      } else {
        split(branch, open);
      }
    }
  }

 private:
  /// Cases with the same bins in the first `level` attributes, and an index in `sets_`.
  struct Branch {
    std::span<Row> owners;
    std::size_t level;
    std::size_t set;
  };

  /// From the parent's set to the branch's own.
  void narrow(Branch& branch) {
    const std::size_t bin = bins_[branch.owners.front()];
    if (bin == 0) return;
    if (++branch.set == sets_.size()) sets_.emplace_back();
    narrow_to_bin(cases_.attribute(branch.level - 1), bin, sets_[branch.set - 1],
                  sets_[branch.set]);
  }

  void split(const Branch& branch, std::vector<Branch>& open) {
    const std::span<Row> owners = branch.owners;
    for (const Row owner : owners) {
      bins_[owner] =
          static_cast<std::uint8_t>(narrowing_bin(cases_.attribute(branch.level), owner));
    }
    std::ranges::sort(owners, {}, [this](Row owner) { return std::pair(bins_[owner], owner); });
    for (std::size_t first = 0, last = 0; first < owners.size(); first = last) {
      while (last < owners.size() && bins_[owners[last]] == bins_[owners[first]]) ++last;
      open.push_back({owners.subspan(first, last - first), branch.level + 1, branch.set});
    }
  }

  /// Neighbours of one concept with the same cells have one set.
  void finish(const Branch& branch) {
    for (RowSpan owners = branch.owners; !owners.empty();) {
      std::size_t alike = 1;
      while (alike < owners.size() &&
             cases_.concept_of(owners[alike]) == cases_.concept_of(owners[0]) &&
             cases_.describe(owners[alike]) == cases_.describe(owners[0])) {
        ++alike;
      }
      members_.assign_common(sets_[branch.set], cases_.all().words().data(), 0);
      narrow_to_cells(cases_, owners[0], members_);
      visit_(owners.first(alike), members_);
      owners = owners.subspan(alike);
    }
  }

  const TrainingSet& cases_;
  const Visit& visit_;
  /// Each case's bin at the deepest level that it has reached.
  std::vector<std::uint8_t> bins_;
  std::vector<SparseRows> sets_;
  SparseRows members_;
};

}  // namespace

const Word* wild_cells(const AttributeBlocks& blocks) {
  const Code any = blocks.code_of(Missing::any);
  return blocks.has_wild_cells() ? blocks.bitset(blocks.bin_of(any)) : nullptr;
}

bool agrees(const AttributeBlocks& blocks, std::uint32_t attribute, Row owner, Row member) {
  const Code code = blocks.code(owner);
  if (blocks.is_known(code)) return has_value(blocks, attribute, code, member);
  if (blocks.missing_kind(code) == Missing::plain) {
    return blocks.satisfies({attribute, Relation::missing}, member);
  }
  return !is_concept_cell(blocks, code) || blocks.concept_values(owner).empty() ||
         shares_value(blocks, attribute, owner, member);
}

SparseRows characteristic_set(const TrainingSet& cases, Row position) {
  SparseRows members(cases.all());
  for (std::size_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    const AttributeBlocks& blocks = cases.attribute(attribute);
    const std::size_t bin = narrowing_bin(blocks, position);
    if (bin != 0) narrow_to_bin(blocks, bin, members, members);
  }
  narrow_to_cells(cases, position, members);
  return members;
}

void for_each_characteristic_set(const TrainingSet& cases,
                                 const std::function<void(RowSpan, const SparseRows&)>& visit) {
  SetFinder(cases, visit).find_all();
}

bool is_in_set_of(const TrainingSet& cases, Row owner, Row member) {
  for (std::uint32_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    if (!agrees(cases.attribute(attribute), attribute, owner, member)) return false;
  }
  return true;
}

std::vector<Code> shared_codes(const TrainingSet& cases, Row owner, Row member) {
  std::vector<Code> codes = cases.describe(owner);
  for (std::uint32_t attribute = 0; attribute < codes.size(); ++attribute) {
    const AttributeBlocks& blocks = cases.attribute(attribute);
    if (is_concept_cell(blocks, codes[attribute]) &&
        shares_value(blocks, attribute, owner, member)) {
      codes[attribute] = first_shared_value(cases, attribute, owner, member);
    }
  }
  return codes;
}

}  // namespace aq
