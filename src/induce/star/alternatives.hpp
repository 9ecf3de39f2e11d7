#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "induce/cases/training_set.hpp"
#include "induce/star/complex.hpp"

namespace aq {

/// A beam's partial star: selectors that a seed satisfies and a negative does not, in column order.
class Alternatives {
 public:
  explicit Alternatives(const TrainingSet& cases);

  /// Where few complexes are kept, the most general selector is seldom the best. So a value also
  /// gives `= the seed's`, and a number two bin edges spread between the two. A threshold inside a
  /// bin is slow to count and seldom wins: it is offered to sharpen one of `leader`, or as a last
  /// resort.
  void build(std::span<const Code> seed, Row negative, const Complex& leader);

  std::size_t size() const { return size_; }
  const Literal& operator[](std::size_t index) const { return *literals_[index]; }
  const Selector& selector(std::size_t index) const { return literals_[index]->selector; }
  /// The place of the other selector on the same attribute, or `index` if there is none.
  std::size_t twin(std::size_t index) const;

  /// Counts come in whole groups of this many; those past size() are 0.
  static constexpr std::size_t group = 4;
  std::size_t padded_size() const { return (size_ + group - 1) / group * group; }
  std::size_t capacity() const { return literals_.size(); }

  /// For each selector, how many of `cases` satisfy it.
  void count(const SparseRows& cases, std::vector<std::int32_t>& counts);
  /// The same from a sample where `cases` are many; such an estimate is never 0.
  void estimate(const SparseRows& cases, std::vector<std::int32_t>& counts);
  static bool is_worth_sampling(const SparseRows& cases) {
    return cases.chunks().size() >= 2 * sample_words;
  }

 private:
  static constexpr std::size_t sample_words = 20;

  void clear();
  void finish();
  void add(const Literal& literal, bool is_wanted = true) {
    literals_[size_] = &literal;
    size_ += is_wanted ? 1 : 0;
  }
  void add(const Selector& selector);
  void add_most_general(std::uint32_t attribute, Code seed, Code other, Row negative);
  void add_irregular(std::uint32_t attribute, Code seed, Code other, Row negative);
  void add_alternatives(std::uint32_t attribute, Code seed, Code other, Row negative,
                        const Complex& leader);

  const TrainingSet& cases_;
  std::size_t size_ = 0;
  std::vector<const Literal*> literals_;
  /// Those that the blocks do not have ready, and the places of those that split a bin.
  std::vector<Literal> made_;
  std::vector<std::size_t> inexact_;
  std::vector<const Word*> bitsets_;
  std::vector<std::int32_t> flips_;
  std::vector<std::pair<std::uint32_t, Code>> differences_;
  std::vector<Selector> general_;
  SparseRows sample_;
  SparseRows scratch_;
};

}  // namespace aq
