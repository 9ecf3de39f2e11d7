#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "induce/cases/training_set.hpp"

namespace aq {

/// A few hundred cases as bitsets by value, which rule out at once nearly all of them that are not
/// in an owner's characteristic set. Values may share a bitset, so the rest must still be tested.
class MemberIndex {
 public:
  using Members = std::array<Word, 8>;
  static constexpr std::size_t capacity = Members().size() * word_bits;

  MemberIndex(const TrainingSet& cases, RowSpan attributes, RowSpan owners);

  /// At most `capacity`. Bit i then stands for `members[i]`.
  void assign(RowSpan members);
  /// Those of `among` that may be in the set of `owners[owner]`.
  Members candidates(std::size_t owner, Members among) const;

 private:
  const TrainingSet& cases_;
  RowSpan attributes_;
  /// Where each attribute's bitsets start, and lastly where they end. An attribute's first is for
  /// the owners whose cell rules out no member.
  std::vector<std::size_t> starts_ = {0};
  std::vector<Members> bitsets_;
  /// By owner, then attribute: which of its bitsets.
  std::vector<std::uint8_t> keys_;
};

}  // namespace aq
