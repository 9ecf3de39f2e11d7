#include "induce/reduct/certain_cases.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include "induce/exact/characteristic.hpp"
#include "induce/reduct/member_index.hpp"

namespace aq {
namespace {

/// Pairs cases, the owners, with members of their characteristic sets. Both lists are split by one
/// attribute after another, until so few are left that an index of the members finds the pairs.
class SetJoin {
 public:
  SetJoin(const TrainingSet& cases, RowSpan attributes, const Monitor& monitor)
      : cases_(cases), attributes_(attributes), monitor_(monitor) {}

  /// The cases whose set reaches outside their concept.
  RowSet conflicting() { return join(cases_.all(), cases_.all(), Sought::owners); }
  /// Those of `members` that are in the set of one of `owners`.
  RowSet within(const RowSet& owners, const RowSet& members) {
    return join(owners, members, Sought::members);
  }

 private:
  enum class Sought : bool { owners, members };
  struct Entry {
    /// The case's code in the attribute in hand, or `open` where that rules no pair out.
    Code key;
    Row position;
  };
  /// Every pair of these may still agree on the attributes before `level`.
  struct Part {
    std::span<Entry> owners;
    std::span<Entry> members;
    std::size_t level;
  };
  static constexpr Code open = ~Code{0};
  /// With no more cases in one list, a split costs more than it saves.
  static constexpr std::size_t few_cases = 4 * MemberIndex::capacity;
  /// Fewer pairs do not repay an index.
  static constexpr std::size_t few_pairs = 200;

  static std::vector<Entry> entries(const RowSet& cases) {
    std::vector<Entry> list;
    cases.for_each([&list](Row position) { list.push_back({0, position}); });
    return list;
  }

  RowSet join(const RowSet& owners, const RowSet& members, Sought sought) {
    sought_ = sought;
    found_ = RowSet(cases_.size());
    std::vector<Entry> owner_list = entries(owners);
    std::vector<Entry> member_list = entries(members);
    parts_ = {{owner_list, member_list, 0}};
    while (!parts_.empty()) {
      monitor_.check_stop();
      Part part = parts_.back();
      parts_.pop_back();
      if (part.owners.empty() || part.members.empty()) continue;
      drop_found(sought == Sought::owners ? part.owners : part.members);
      if (part.owners.empty() || (sought == Sought::owners && is_of_one_concept(part))) continue;
      const bool is_small = std::min(part.owners.size(), part.members.size()) <= few_cases;
      is_small || part.level == attributes_.size() ? test_pairs(part) : split(part);
    }
    return std::move(found_);
  }

  void drop_found(std::span<Entry>& list) const {
    const auto is_sought = [this](Entry entry) { return !found_.contains(entry.position); };
    list = {list.begin(), std::ranges::partition(list, is_sought).begin()};
  }

  bool is_of_one_concept(const Part& part) const {
    const TrainingSet::Concept& run = cases_.concepts()[cases_.concept_of(part.owners[0].position)];
    const auto is_in = [&run](Entry entry) { return entry.position - run.first < run.size(); };
    return std::ranges::all_of(part.owners, is_in) && std::ranges::all_of(part.members, is_in);
  }

  bool agree(Row owner, Row member) const {
    // The attributes that the lists were not split by are the likeliest to differ.
    return std::all_of(attributes_.rbegin(), attributes_.rend(), [&](Row attribute) {
      return agrees(cases_.attribute(attribute), attribute, owner, member);
    });
  }

  /// Ascending: a concept is a run of positions, so an owner can pass over its own at once.
  static RowList positions(std::span<const Entry> list) {
    RowList sorted(std::from_range, list | std::views::transform(&Entry::position));
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    return sorted;
  }

  void test_pairs(const Part& part) {
    const RowList owners = positions(part.owners);
    const RowList members = positions(part.members);
    const bool is_worth_index = owners.size() * members.size() > few_pairs;
    MemberIndex index(cases_, is_worth_index ? attributes_.subspan(part.level) : RowSpan(), owners);
    RowList waiting = first_rows(owners.size());
    for (std::size_t first = 0; first < members.size() && !waiting.empty();
         first += MemberIndex::capacity) {
      const RowSpan batch =
          RowSpan(members).subspan(first, std::min(MemberIndex::capacity, members.size() - first));
      index.assign(batch);
      if (sought_ == Sought::members) {
        find_members(index, owners, batch);
      } else {
        find_owners(index, owners, waiting, batch);
      }
    }
  }

  /// The bits below `end`.
  static MemberIndex::Members first_members(std::size_t end) {
    MemberIndex::Members bits{};
    std::fill_n(bits.begin(), end / word_bits, ~Word{0});
    if (end % word_bits != 0) bits[end / word_bits] = bit_of(end) - 1;
    return bits;
  }

  void find_members(const MemberIndex& index, RowSpan owners, RowSpan batch) {
    MemberIndex::Members sought = first_members(batch.size());
    std::size_t left = batch.size();
    for (std::size_t owner = 0; owner < owners.size() && left > 0; ++owner) {
      const MemberIndex::Members candidates = index.candidates(owner, sought);
      for (std::size_t word = 0; word < candidates.size(); ++word) {
        for_each_bit(candidates[word], word, [&](Row member) {
          if (!agree(owners[owner], batch[member])) return;
          found_.insert(batch[member]);
          sought[word] ^= bit_of(member);
          --left;
        });
      }
    }
  }

  /// `waiting` has the indices of the owners not yet found, and loses those that now are.
  void find_owners(const MemberIndex& index, RowSpan owners, RowList& waiting, RowSpan batch) {
    TrainingSet::Concept run{};
    MemberIndex::Members others{};
    bool has_others = false;
    std::erase_if(waiting, [&](Row owner) {
      if (owners[owner] - run.first >= run.size()) {
        run = cases_.concepts()[cases_.concept_of(owners[owner])];
        others = members_outside(run, batch);
        has_others = others != MemberIndex::Members{};
      }
      if (!has_others || !holds_any(owners[owner], index.candidates(owner, others), batch)) {
        return false;
      }
      found_.insert(owners[owner]);
      return true;
    });
  }

  static MemberIndex::Members members_outside(const TrainingSet::Concept& run, RowSpan batch) {
    const auto before = [batch](Row position) {
      return first_members(std::ranges::lower_bound(batch, position) - batch.begin());
    };
    MemberIndex::Members bits = first_members(batch.size());
    for (const Row end : {run.first, run.last}) {
      std::ranges::transform(bits, before(end), bits.begin(), std::bit_xor());
    }
    return bits;
  }

  bool holds_any(Row owner, const MemberIndex::Members& candidates, RowSpan batch) const {
    for (std::size_t word = 0; word < candidates.size(); ++word) {
      for (Word bits = candidates[word]; bits != 0; bits &= bits - 1) {
        if (agree(owner, batch[word * word_bits + std::countr_zero(bits)])) return true;
      }
    }
    return false;
  }

  /// Sorts by the attribute's codes, and returns those that have one before `first_open`.
  static std::span<Entry> sort_by(const AttributeBlocks& blocks, std::span<Entry> list,
                                  Missing first_open) {
    for (Entry& entry : list) {
      const Code code = blocks.code(entry.position);
      entry.key = code < blocks.code_of(first_open) ? code : open;
    }
    std::ranges::sort(list, {}, &Entry::key);
    return {list.begin(), std::ranges::lower_bound(list, open, {}, &Entry::key)};
  }

  /// A part reorders its lists, so the parts that lie within another's are stacked above it.
  void split(const Part& part) {
    const AttributeBlocks& blocks = cases_.attribute(attributes_[part.level]);
    std::span<Entry> owners = sort_by(blocks, part.owners, Missing::lost);
    std::span<Entry> members = sort_by(blocks, part.members, Missing::any);
    const std::size_t level = part.level + 1;
    parts_.push_back({part.owners.subspan(owners.size()), part.members, level});
    parts_.push_back({owners, part.members.subspan(members.size()), level});
    while (!owners.empty()) {
      const Code key = owners.front().key;
      const auto own_end = std::ranges::upper_bound(owners, key, {}, &Entry::key);
      const auto alike = std::ranges::equal_range(members, key, {}, &Entry::key);
      if (!alike.empty()) parts_.push_back({{owners.begin(), own_end}, alike, level});
      owners = {own_end, owners.end()};
      members = {alike.end(), members.end()};
    }
  }

  const TrainingSet& cases_;
  RowSpan attributes_;
  const Monitor& monitor_;
  Sought sought_ = Sought::owners;
  RowSet found_;
  std::vector<Part> parts_;
};

}  // namespace

std::size_t count_certain_cases(const TrainingSet& cases, RowList attributes,
                                const Monitor& monitor) {
  cases.put_most_varied_first(attributes);
  SetJoin join(cases, attributes, monitor);
  const RowSet conflicting = join.conflicting();
  const RowSet certain = cases.all() - conflicting;
  // Without wild cells, the set of a member lies within its owner's.
  const auto is_wild = [&cases](Row attribute) {
    return cases.attribute(attribute).has_wild_cells();
  };
  if (std::ranges::none_of(attributes, is_wild)) return certain.count();
  return certain.count() + join.within(certain, conflicting).count();
}

}  // namespace aq
