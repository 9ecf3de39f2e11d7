#include "induce/term.hpp"

#include <algorithm>

namespace aq {
namespace {

/// Past this many values, testing each case beats a pass for each value.
constexpr std::size_t few_values = 32;

void merge(Term& term, const Selector& selector) {
  switch (selector.relation) {
    case Relation::equal:
      term.kind = Term::Kind::one_of;
      term.values = {selector.code};
      break;
    case Relation::unequal:
      term.values.insert(std::ranges::upper_bound(term.values, selector.code), selector.code);
      break;
    case Relation::at_most: term.high = selector.code; break;
    case Relation::at_least: term.low = selector.code; break;
    case Relation::missing: term.kind = Term::Kind::missing; break;
    case Relation::known: break;
  }
}

void narrow_to_values(const TrainingSet& cases, RowSet& rows, const Term& term) {
  const AttributeBlocks& blocks = cases.attribute(term.attribute);
  if (blocks.is_regular()) {
    const std::span<Word> words = rows.words();
    for (std::size_t i = 0; i < words.size(); ++i) {
      Word any = 0;
      for (const Code value : term.values) any |= blocks.bitset(blocks.bin_of(value))[i];
      words[i] &= any;
    }
    return;
  }
  RowSet rest = rows;
  for (const Code value : term.values)
    cases.narrow(rest, {term.attribute, Relation::unequal, value});
  cases.narrow(rows, {term.attribute, Relation::known});
  rows -= rest;
}

}  // namespace

bool Term::accepts(Code cell) const {
  if (kind == Kind::range) return low <= cell && cell <= high;
  return kind != Kind::missing &&
         std::ranges::binary_search(values, cell) == (kind == Kind::one_of);
}

void Clause::conclude(const TrainingSet& cases, std::size_t index) {
  concept_index = index;
  coverage = {matched.count_common(cases.members(index)), matched.count()};
}

std::vector<Term> merge_selectors(const TrainingSet& cases, const Complex& complex) {
  std::vector<Term> terms;
  terms.reserve(complex.attribute_count());
  for (const Selector& selector : complex.selectors()) {
    if (terms.empty() || terms.back().attribute != selector.attribute) {
      const bool ordered = cases.attribute(selector.attribute).is_ordered();
      terms.push_back({selector.attribute, ordered ? Term::Kind::range : Term::Kind::none_of});
    }
    merge(terms.back(), selector);
  }
  return terms;
}

void narrow(const TrainingSet& cases, RowSet& rows, const Term& term) {
  const std::uint32_t attribute = term.attribute;
  const AttributeBlocks& blocks = cases.attribute(attribute);
  if (term.kind == Term::Kind::missing) return cases.narrow(rows, {attribute, Relation::missing});
  if (term.kind == Term::Kind::range) {
    if (term.low > 0) cases.narrow(rows, {attribute, Relation::at_least, term.low});
    if (term.low == 0 || term.high != Term::unbounded) {
      cases.narrow(rows,
                   {attribute, Relation::at_most, std::min(term.high, blocks.column().levels())});
    }
  } else if (term.kind == Term::Kind::one_of && term.values.size() == 1) {
    cases.narrow(rows, {attribute, Relation::equal, term.values[0]});
  } else if (term.values.size() > few_values && !blocks.has_wild_cells()) {
    rows.for_each([&](Row position) {
      const Code code = blocks.code(position);
      if (!blocks.is_known(code) || !term.accepts(code)) rows.erase(position);
    });
  } else if (term.kind == Term::Kind::one_of) {
    narrow_to_values(cases, rows, term);
  } else if (term.values.empty()) {
    cases.narrow(rows, {attribute, Relation::known});
  } else {
    for (const Code value : term.values) cases.narrow(rows, {attribute, Relation::unequal, value});
  }
}

}  // namespace aq
