#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "induce/training_set.hpp"

namespace aq {

/// The selectors that a seed satisfies and a negative does not, in column order.
class PartialStar {
 public:
  explicit PartialStar(const TrainingSet& cases);

  /// The most general selector on each attribute where the two differ.
  void build(std::span<const Code> seed, Row negative);

  /// For a star that is being trimmed, where the most general selector is seldom the best: also
  /// `= the seed's value`, and up to `thresholds` bin edges spread between the two numbers. Only
  /// for the attributes whose bit, counted modulo 64, is set.
  void build_with_alternatives(std::span<const Code> seed, Row negative, std::size_t thresholds,
                               Word attributes);

  std::size_t size() const { return size_; }
  const Selector& selector(std::size_t index) const { return selectors_[index]; }
  const Block& block(std::size_t index) const { return blocks_[index]; }

  /// For each selector, how many of `cases` satisfy it.
  void count(const SparseRows& cases, std::vector<std::uint32_t>& counts);

  static constexpr std::size_t most_thresholds = 2;

 private:
  void clear();
  void add(const Selector& selector);
  void add(const Selector& selector, const Block& block);
  void add_most_general(std::uint32_t attribute, Code seed, Code other, Row negative);
  void add_thresholds(std::uint32_t attribute, Code seed, Code other, std::size_t most);

  const TrainingSet& cases_;
  std::size_t size_ = 0;
  std::vector<Selector> selectors_;
  std::vector<Block> blocks_;
  std::vector<const Word*> bitsets_;
  std::vector<std::size_t> inexact_;
  SparseRows scratch_;
};

/// The narrowest selectors that a cell satisfies: two for a number, none for LERS's missing values.
std::vector<Selector> selectors_of_cell(const AttributeBlocks& blocks, std::uint32_t attribute,
                                        Code code);

}  // namespace aq
