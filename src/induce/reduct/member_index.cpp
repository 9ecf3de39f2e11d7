#include "induce/reduct/member_index.hpp"

#include <algorithm>
#include <functional>

namespace aq {
namespace {

constexpr Code most_bitsets = 64;

/// Calls `visit` with the index of each of `positions`, and the bitset of its cell: 0 for the codes
/// from that of `first_open` on.
template <class Visit>
void for_each_key(const TrainingSet& cases, Row attribute, RowSpan positions, Missing first_open,
                  Visit visit) {
  const AttributeBlocks& blocks = cases.attribute(attribute);
  const Code open = blocks.code_of(first_open);
  const RowSpan rows = cases.case_rows();
  blocks.column().with_codes([&](const auto* codes) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const Code code = codes[rows[positions[i]]];
      visit(i, static_cast<Code>(code < open) * (1 + code % most_bitsets));
    }
  });
}

}  // namespace

MemberIndex::MemberIndex(const TrainingSet& cases, RowSpan attributes, RowSpan owners)
    : cases_(cases), attributes_(attributes), keys_(owners.size() * attributes.size()) {
  for (std::size_t a = 0; a < attributes.size(); ++a) {
    const Code codes = cases.attribute(attributes[a]).code_of(Missing::any);
    starts_.push_back(starts_.back() + 1 + std::min(codes, most_bitsets));
    for_each_key(cases, attributes[a], owners, Missing::lost,
                 [keys = keys_.data(), a, step = attributes.size()](std::size_t owner, Code key) {
                   keys[owner * step + a] = static_cast<std::uint8_t>(key);
                 });
  }
}

void MemberIndex::assign(RowSpan members) {
  bitsets_.assign(starts_.back(), {});
  for (std::size_t a = 0; a < attributes_.size(); ++a) {
    const std::span own = std::span(bitsets_).subspan(starts_[a], starts_[a + 1] - starts_[a]);
    for_each_key(cases_, attributes_[a], members, Missing::any,
                 [own](Row member, Code key) { own[key][member / word_bits] |= bit_of(member); });
    const Members wild = own[0];
    for (Members& bitset : own) std::ranges::transform(bitset, wild, bitset.begin(), std::bit_or());
    own[0].fill(~Word{0});
  }
}

MemberIndex::Members MemberIndex::candidates(std::size_t owner, Members among) const {
  // Attributes between two looks at whether any member is left.
  constexpr std::size_t stretch = 6;
  const std::span keys = std::span(keys_).subspan(owner * attributes_.size(), attributes_.size());
  for (std::size_t a = 0; a < keys.size();) {
    for (const std::size_t end = std::min(keys.size(), a + stretch); a < end; ++a) {
      const Members& bitset = bitsets_[starts_[a] + keys[a]];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < among.size(); ++i) among[i] &= bitset[i];
    }
    if (std::ranges::fold_left(among, Word{0}, std::bit_or()) == 0) break;
  }
  return among;
}

}  // namespace aq
