#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "aq/table/cases.hpp"

namespace aq {

/// A subset of a block of rows.
struct alignas(32) RowBits {
  static constexpr std::size_t capacity = 256;

  std::array<std::uint64_t, capacity / 64> words{};

  void insert(std::size_t row) { words[row / 64] |= std::uint64_t{1} << (row % 64); }
  bool contains(std::size_t row) const { return ((words[row / 64] >> (row % 64)) & 1U) != 0; }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::uint64_t word = words[i]; word != 0; word &= word - 1) {
        visit(i * 64 + std::countr_zero(word));
      }
    }
  }

  friend RowBits operator&(const RowBits& a, const RowBits& b) {
    return combine(a, b, [](auto x, auto y) { return x & y; });
  }
  friend RowBits operator|(const RowBits& a, const RowBits& b) {
    return combine(a, b, [](auto x, auto y) { return x | y; });
  }
  friend RowBits operator-(const RowBits& a, const RowBits& b) {
    return combine(a, b, [](auto x, auto y) { return x & ~y; });
  }

 private:
  template <class Operation>
  static RowBits combine(const RowBits& a, const RowBits& b, Operation operation) {
    const auto word = [&](std::size_t i) { return operation(a.words[i], b.words[i]); };
    return {{word(0), word(1), word(2), word(3)}};
  }
};

/// Finds the rows that satisfy conditions and rules, a block of rows at a time.
///
/// Each cell puts its row in one bucket: that of its value, or of its place among the attribute's
/// thresholds. Once the places are accumulated, any condition is the difference of two buckets, so
/// its cost does not depend on the number of rows in the block.
class Matcher {
  using Bucket = std::uint32_t;
  struct Selector;

 public:
  /// Binds the rules by name to `coding`, the schema that cases will be coded by. Throws a
  /// DataError if that lacks an attribute which a rule tests.
  Matcher(const RuleSet& rules, const Schema& coding);

  /// Where a rule's conditions start among those of all rules; past the last rule, their number.
  std::size_t first_condition(std::size_t rule) const { return rule_starts_[rule]; }

  /// One thread's view of up to RowBits::capacity consecutive cases.
  class Block {
   public:
    explicit Block(const Matcher& matcher);

    /// Takes the cases from `first` on, as many as fit, and returns how many.
    std::size_t load(const Cases& cases, std::size_t first);

    /// For each row of the block, a bit for each rule that matches it. Returns the words a row.
    std::size_t match_all(std::vector<std::uint64_t>& by_row) const;

    /// For one row of the block, and the conditions of all rules in order, a running count: the
    /// number satisfied before each, and at the end the total.
    void count_satisfied(std::size_t row, std::vector<std::uint32_t>& counts);

    const RowBits& loaded() const { return buckets_[all_rows]; }
    /// Starts to fetch what matching() will need of a rule.
    void expect(std::size_t rule) const {
      __builtin_prefetch(matcher_->selectors_.data() + matcher_->rule_starts_[rule]);
      __builtin_prefetch(matcher_->selectors_.data() + matcher_->rule_starts_[rule + 1]);
    }
    RowBits matching(std::size_t rule) const {
      RowBits rows = loaded();
      const std::vector<std::uint32_t>& starts = matcher_->rule_starts_;
      for (std::size_t i = starts[rule]; i < starts[rule + 1]; ++i) {
        rows = rows & satisfying(matcher_->selectors_[i]);
      }
      return rows;
    }

   private:
    RowBits satisfying(const Selector& selector) const {
      return (buckets_[selector.within] - buckets_[selector.without]) | buckets_[selector.wild];
    }

    const Matcher* matcher_;
    std::size_t size_ = 0;
    std::vector<RowBits> buckets_;
    /// One word of each condition's rows, kept for the neighbours of the row that was counted last.
    std::vector<std::uint64_t> satisfied_;
    std::optional<std::size_t> satisfied_word_;
  };

 private:
  static constexpr Bucket no_rows = 0;
  static constexpr Bucket all_rows = 1;

  /// The rows `within` one bucket and `without` another, and those whose cell matches anything.
  struct Selector {
    Bucket within = no_rows;
    Bucket without = no_rows;
    Bucket wild = no_rows;
  };

  /// One term of a bucket that unites several values or ranges.
  struct Term {
    Bucket sum = no_rows;
    Selector selector;
  };

  /// Where the cells of one column go.
  struct Sorter {
    std::size_t column = 0;
    Bucket wild = no_rows;
    Bucket missing = no_rows;
    Bucket known = no_rows;
    /// Ascending. Bucket `first_place + i` ends as the numbers up to threshold i, and the one after
    /// those as all numbers.
    std::vector<double> thresholds;
    Bucket first_place = no_rows;
    /// By code; `known` for the values that no condition lists.
    std::vector<Bucket> values;
    /// By code, the buckets of the sets that list it. Only for a domain with many more values than
    /// a block has rows, where uniting a bucket for each value would cost more.
    std::vector<std::vector<Bucket>> sets;

    void sort(std::span<const Cell> cells, RowBits* buckets) const;
  };

  class Builder;

  Bucket bucket_count_ = 2;
  std::vector<Sorter> sorters_;
  std::vector<Term> terms_;
  std::vector<Selector> selectors_;
  std::vector<std::uint32_t> rule_starts_;
};

}  // namespace aq
