#include "induce/cases/term_cases.hpp"

#include <algorithm>
#include <bitset>
#include <optional>

namespace aq {
namespace {

/// Whether a term is applied as a set of values, and not selector by selector.
bool is_set(const Term& term, const AttributeBlocks& blocks) {
  if (term.kind == Term::Kind::one_of) return term.values.size() > 1;
  return term.values.size() > Term::few_values && !blocks.is_regular();
}

template <class Use>
void for_each_selector(const Term& term, const AttributeBlocks& blocks, Use&& use) {
  const std::uint32_t attribute = term.attribute;
  switch (term.kind) {
    case Term::Kind::range:
      if (term.low > 0) use({attribute, Relation::at_least, term.low});
      if (term.low == 0 || term.high != Term::unbounded)
        use({attribute, Relation::at_most, std::min(term.high, blocks.column().levels())});
      if (term.low > 0 && term.high != Term::unbounded && blocks.has_gapped_cells())
        use({attribute, Relation::between, term.low, term.high});
      break;
    case Term::Kind::one_of: use({attribute, Relation::equal, term.values[0]}); break;
    case Term::Kind::none_of:
      if (term.values.empty()) use({attribute, Relation::known});
      for (const Code value : term.values) use({attribute, Relation::unequal, value});
      break;
    case Term::Kind::missing: use({attribute, Relation::missing}); break;
  }
}

/// Keeps the cases in the bins of the term's values, and those with LERS's wild cells.
void narrow_to_bins(const AttributeBlocks& blocks, RowSet& rows, const Term& term) {
  std::bitset<256> is_listed;
  boost::container::small_vector<const Word*, 32> bins;
  for (const Code value : term.values) {
    const std::size_t bin = blocks.bin_of(value);
    if (!is_listed[bin]) bins.push_back(blocks.bitset(bin));
    is_listed[bin] = true;
  }
  if (blocks.has_wild_cells())
    bins.push_back(blocks.bitset(blocks.bin_of(blocks.code_of(Missing::any))));
  const std::span<Word> words = rows.words();
  for (std::size_t i = 0; i < words.size(); ++i) {
    Word any = 0;
    for (const Word* const bin : bins) any |= bin[i];
    words[i] &= any;
  }
}

/// Removes the cases that whole bins rule out, and returns whether others may be left. Testing them
/// one by one is slow, and best left to finish_narrowing() once other terms have removed most.
bool narrow_by_bins(const TrainingSet& cases, RowSet& rows, const Term& term) {
  const AttributeBlocks& blocks = cases.attribute(term.attribute);
  if (is_set(term, blocks)) {
    if (term.kind == Term::Kind::one_of) narrow_to_bins(blocks, rows, term);
    return !blocks.is_regular();
  }
  bool splits_bin = false;
  for_each_selector(term, blocks, [&](const Selector& one) {
    const Block block = blocks.block(one);
    if (block.is_exact()) return rows.keep(block.words, block.flip);
    if (blocks.has_wild_cells()) return cases.narrow(rows, one);
    const bool other_is_wider =
        one.relation == Relation::at_most || one.relation == Relation::equal;
    rows.keep(other_is_wider ? block.other : block.words, block.flip);
    splits_bin = true;
  });
  return splits_bin;
}

void finish_narrowing(const TrainingSet& cases, SparseRows& rows, const Term& term) {
  const AttributeBlocks& blocks = cases.attribute(term.attribute);
  if (!is_set(term, blocks))
    return for_each_selector(term, blocks, [&](const Selector& one) { cases.narrow(rows, one); });
  const Code levels = blocks.column().levels();
  RowSet accepted(levels + missing_kinds, 0, term.kind == Term::Kind::one_of ? 0 : levels);
  for (const Code value : term.values) accepted.words()[value / word_bits] ^= bit_of(value);
  accepted.insert(blocks.code_of(Missing::any));
  // By concept, whether one of its values is accepted, once that is known.
  std::vector<std::optional<bool>> verdicts(blocks.has_wild_cells() ? cases.concepts().size() : 0);
  const auto satisfies = [&, concept_cell = blocks.code_of(Missing::concept_value)](Row position) {
    const Code code = blocks.code(position);
    if (code != concept_cell) return accepted.contains(code);
    std::optional<bool>& verdict = verdicts[cases.concept_of(position)];
    if (!verdict) {
      verdict = std::ranges::any_of(blocks.concept_values(position),
                                    [&accepted](Code value) { return accepted.contains(value); });
    }
    return *verdict;
  };
  rows.assign_filtered(rows, [&](Word bits, std::size_t index) {
    Word kept = 0;
    for_each_bit(bits, index,
                 [&](Row position) { kept |= satisfies(position) ? bit_of(position) : 0; });
    return kept;
  });
}

}  // namespace

void narrow(const TrainingSet& cases, RowSet& rows, const Term& term) {
  const AttributeBlocks& blocks = cases.attribute(term.attribute);
  if (!is_set(term, blocks))
    return for_each_selector(term, blocks, [&](const Selector& one) { cases.narrow(rows, one); });
  if (!narrow_by_bins(cases, rows, term)) return;
  SparseRows left(rows);
  finish_narrowing(cases, left, term);
  std::ranges::fill(rows.words(), 0);
  left.add_to(rows);
}

Clause TermReviser::revise(std::vector<Term> terms, const std::function<bool(Term&)>& keeps) {
  terms_ = std::move(terms);
  const std::size_t count = terms_.size();
  if (after_.size() < count) after_.resize(count);
  is_unfinished_.assign(count, false);
  for (std::size_t i = count; i-- > 0;) {
    after_[i] = i + 1 == count ? cases_.all() : after_[i + 1];
    if (i + 1 < count) start_narrowing(after_[i], i + 1);
  }
  before_ = cases_.all();
  Clause clause;
  clause.terms.reserve(count);
  for (in_hand_ = 0; in_hand_ < count; ++in_hand_) {
    after_[in_hand_] &= before_;
    is_unfinished_[in_hand_] = false;
    if (!keeps(terms_[in_hand_])) continue;
    start_narrowing(before_, in_hand_);
    clause.terms.push_back(terms_[in_hand_]);
  }
  clause.matched = SparseRows(before_);
  finish(clause.matched);
  return clause;
}

void TermReviser::select(const SparseRows& cases, SparseRows& result) const {
  result.assign_common(cases, after_[in_hand_].words().data(), 0);
  finish(result);
}

void TermReviser::start_narrowing(RowSet& rows, std::size_t index) {
  // With fewer, each term is cheaper to apply at once than again for each other term.
  constexpr std::size_t cases_for_two_passes = 10'000;
  if (cases_.size() < cases_for_two_passes) return narrow(cases_, rows, terms_[index]);
  is_unfinished_[index] = narrow_by_bins(cases_, rows, terms_[index]);
}

void TermReviser::finish(SparseRows& rows) const {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (is_unfinished_[i]) finish_narrowing(cases_, rows, terms_[i]);
  }
}

}  // namespace aq
