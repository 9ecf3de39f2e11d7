#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "induce/cases/training_set.hpp"
#include "induce/exact/characteristic.hpp"

namespace aq {

/// An attribute-value pair: a value, `is missing`, or one side of a cut.
struct Pair {
  Selector selector;
  /// The cases in its block.
  Row size = 0;
  /// Among its attribute's pairs: values as the rows first show them, cuts from the lowest up.
  Row place = 0;
  /// The block, for a value so rare that it has no bitset.
  RowSpan members;

  /// How LEM2 decides between pairs that cover as much of the goal.
  bool precedes(const Pair& other) const {
    return std::tie(size, selector.attribute, place) <
           std::tie(other.size, other.selector.attribute, other.place);
  }
};

/// A pair, and how many cases of the goal it covers. With 0 it stands for no pair.
struct Candidate {
  Pair pair;
  Row count = 0;

  bool beats(const Candidate& other) const {
    return count != other.count ? count > other.count : count > 0 && pair.precedes(other.pair);
  }
};

/// A superset of a selector's block that takes no look at any cell: the bins that it touches, and
/// all the wild cells.
class Hull {
 public:
  Hull() = default;
  Hull(const AttributeBlocks& blocks, const Selector& selector, const Block& block)
      : words_(block.is_exact() || selector.relation == Relation::at_least ? block.words
                                                                           : block.other),
        flip_(block.flip),
        wild_(wild_cells(blocks)) {}

  Word word(std::size_t index) const {
    return (words_[index] ^ flip_) | (wild_ != nullptr ? wild_[index] : 0);
  }
  /// `result` may be `source`.
  void narrow(const SparseRows& source, SparseRows& result) const {
    if (wild_ == nullptr) return result.assign_common(source, words_, flip_);
    result.assign_filtered(source,
                           [this](Word bits, std::size_t index) { return bits & word(index); });
  }

 private:
  const Word* words_ = nullptr;
  Word flip_ = 0;
  const Word* wild_ = nullptr;
};

/// One side of all the cuts of an ordered attribute. Its blocks are nested: the one on rung r holds
/// the cases whose rung is at most r. There are pairs on the rungs below top().
///
/// With the values 3, 5 and 9, the `<=` ladder has them on rungs 0, 1 and 2, and the pairs `<= 4`
/// on rung 0 and `<= 7` on rung 1. The `>` ladder has them the other way up.
class Ladder {
 public:
  /// `counts` has the training cases with each code, the missing ones too.
  Ladder(const TrainingSet& cases, std::uint32_t attribute, Relation relation,
         std::span<const Row> counts);

  Row top() const { return static_cast<Row>(cuts_.size()); }
  /// Above top() for a case in no block.
  Row rung(Row position) const {
    const Code code = blocks_->code(position);
    return rungs_[code] == by_concept ? concept_rung(position) : rungs_[code];
  }
  bool has_wild_cells() const { return blocks_->has_wild_cells(); }
  Row size(Row rung) const { return sizes_[rung]; }
  Pair pair(Row rung) const;

 private:
  static constexpr Row by_concept = ~Row{0};

  Row concept_rung(Row position) const;

  const AttributeBlocks* blocks_;
  Selector side_;
  /// The highest code below each cut, ascending.
  std::vector<Code> cuts_;
  std::vector<Row> rungs_;
  std::vector<Row> sizes_;
};

/// All the pairs of a training set, which its concepts share.
class Pairs {
 public:
  /// A column with rare values: for each code its index in rare(), or `common`.
  struct RareColumn {
    static constexpr Row common = ~Row{0};

    std::uint32_t attribute;
    std::vector<Row> indices;
  };

  explicit Pairs(const TrainingSet& cases);
  Pairs(const Pairs&) = delete;
  Pairs& operator=(const Pairs&) = delete;

  const TrainingSet& cases() const { return cases_; }
  /// Whether some attribute has them.
  bool has_gapped_cells() const { return has_gapped_cells_; }
  /// Both in order of precedence.
  const std::vector<Pair>& common() const { return common_; }
  const std::vector<Pair>& rare() const { return rare_; }
  /// The block of a common pair. Null for a rare value of a column with wild cells.
  const Word* bitset(std::size_t index) const { return bitsets_[index]; }
  const std::vector<RareColumn>& rare_columns() const { return rare_columns_; }
  /// An attribute's `<=` at an even index, and its `>` after it.
  const std::vector<Ladder>& ladders() const { return ladders_; }

  /// Sets `result`, which is not `source`, to the cases of `source` in the pair's block.
  void narrow(const SparseRows& source, const Pair& pair, SparseRows& result) const;

 private:
  void add_values(std::uint32_t attribute);
  void add_cuts(std::uint32_t attribute);
  void find_bitsets();
  void list_rare_members();

  const TrainingSet& cases_;
  bool has_gapped_cells_ = false;
  std::vector<Pair> common_;
  std::vector<const Word*> bitsets_;
  /// The blocks that the training set has no bitset for.
  std::vector<RowSet> own_blocks_;
  std::vector<Pair> rare_;
  std::vector<RareColumn> rare_columns_;
  RowList rare_members_;
  std::vector<Ladder> ladders_;
};

}  // namespace aq
