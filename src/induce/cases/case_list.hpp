#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "induce/cases/training_set.hpp"

namespace aq {

/// Some cases in an order of their own, numbered afresh. It copies their codes so that any
/// selector, even one that splits a bin, is tested on 64 of them at once.
class CaseList {
 public:
  CaseList(const TrainingSet& cases, RowList positions);

  const TrainingSet& cases() const { return *cases_; }
  std::size_t size() const { return positions_.size(); }
  RowSpan positions() const { return positions_; }
  Code code(Row number, std::size_t attribute) const {
    return codes_[start(number / word_bits, attribute) + number % word_bits];
  }

  /// Which cases of the word at `index` satisfy the selector, which is not of a group.
  Word satisfying(const Selector& selector, std::size_t index) const;

 private:
  std::size_t start(std::size_t index, std::size_t attribute) const {
    return (index * cases_->attribute_count() + attribute) * word_bits;
  }

  const TrainingSet* cases_;
  RowList positions_;
  /// By word, then attribute, then case.
  std::vector<Code> codes_;
};

/// The blocks of selectors on a list of cases. They are remembered, within a limit on memory,
/// because every seed meets the same negatives.
class ListBlocks {
 public:
  explicit ListBlocks(CaseList list);

  const CaseList& list() const { return list_; }
  void assign(CaseList list);

  /// A bitset for each selector, valid until the next call.
  std::span<const Word* const> of(std::span<const Selector> selectors);

 private:
  std::size_t find(const Selector& selector);
  void forget();

  CaseList list_;
  /// For each attribute, where its selectors start in `numbers_`.
  std::vector<std::size_t> first_keys_;
  /// For each selector, the number of its bitset from 1, or 0; and the key of each bitset.
  RowList numbers_;
  std::vector<std::size_t> keys_;
  std::vector<Word> words_;
  std::vector<const Word*> found_;
};

}  // namespace aq
