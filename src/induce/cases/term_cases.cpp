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

/// Tests the cases one by one against the term's values.
void narrow_to_values(const TrainingSet& cases, RowSet& rows, const Term& term) {
  const AttributeBlocks& blocks = cases.attribute(term.attribute);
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
  rows.for_each([&](Row position) {
    if (!satisfies(position)) rows.erase(position);
  });
}

}  // namespace

void narrow(const TrainingSet& cases, RowSet& rows, const Term& term) {
  const AttributeBlocks& blocks = cases.attribute(term.attribute);
  if (!is_set(term, blocks))
    return for_each_selector(term, blocks, [&](const Selector& one) { cases.narrow(rows, one); });
  if (term.kind == Term::Kind::one_of) narrow_to_bins(blocks, rows, term);
  if (!blocks.is_regular()) narrow_to_values(cases, rows, term);
}

Clause TermReviser::revise(std::vector<Term> terms, const Revise& revise) {
  if (after_.size() < terms.size()) after_.resize(terms.size());
  for (std::size_t i = terms.size(); i-- > 0;) {
    after_[i] = i + 1 == terms.size() ? cases_.all() : after_[i + 1];
    if (i + 1 < terms.size()) narrow(cases_, after_[i], terms[i + 1]);
  }
  before_ = cases_.all();
  Clause clause;
  clause.terms.reserve(terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (!revise(terms[i], after_[i] &= before_)) continue;
    narrow(cases_, before_, terms[i]);
    clause.terms.push_back(std::move(terms[i]));
  }
  clause.matched = SparseRows(before_);
  return clause;
}

}  // namespace aq
