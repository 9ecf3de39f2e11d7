#include "induce/cases/term.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

namespace aq {
namespace {

/// Intersects a nominal term with a set of values, or with all the others.
void restrict_values(Term& term, std::span<const Code> values, bool is_negated) {
  const auto own = std::exchange(term.values, {});
  const auto result = std::back_inserter(term.values);
  if (term.kind == Term::Kind::one_of) {
    if (is_negated) {
      std::set_difference(own.begin(), own.end(), values.begin(), values.end(), result);
    } else {
      std::set_intersection(own.begin(), own.end(), values.begin(), values.end(), result);
    }
  } else if (is_negated) {
    std::set_union(own.begin(), own.end(), values.begin(), values.end(), result);
  } else {
    term.kind = Term::Kind::one_of;
    std::set_difference(values.begin(), values.end(), own.begin(), own.end(), result);
  }
}

void merge(Term& term, const Selector& selector, const AttributeBlocks& blocks) {
  switch (selector.relation) {
    case Relation::equal:
      term.kind = Term::Kind::one_of;
      term.values.assign(1, selector.code);
      break;
    case Relation::unequal: restrict_values(term, {&selector.code, 1}, true); break;
    case Relation::in_group: restrict_values(term, blocks.group(selector.code), false); break;
    case Relation::not_in_group: restrict_values(term, blocks.group(selector.code), true); break;
    case Relation::at_most: term.high = std::min(term.high, selector.code); break;
    case Relation::at_least: term.low = std::max(term.low, selector.code); break;
    case Relation::between:
      term.low = std::max(term.low, selector.code);
      term.high = std::min(term.high, selector.last);
      break;
    case Relation::missing: term.kind = Term::Kind::missing; break;
    case Relation::known: break;
  }
}

}  // namespace

bool Term::accepts(Code cell) const {
  if (kind == Kind::range) return low <= cell && cell <= high;
  return kind != Kind::missing &&
         std::binary_search(values.begin(), values.end(), cell) == (kind == Kind::one_of);
}

Code middle_code(const Column& column, Code lower, Code upper) {
  const std::vector<double>& numbers = column.numbers();
  if (numbers.empty()) return std::midpoint(lower, upper);
  const auto above = std::upper_bound(numbers.begin() + lower + 1, numbers.begin() + upper,
                                      std::midpoint(numbers[lower], numbers[upper]));
  return static_cast<Code>(above - numbers.begin() - 1);
}

void Clause::conclude(const TrainingSet& cases, std::size_t index) {
  concept_index = index;
  coverage = {matched.count_common(cases.members(index)), matched.count()};
}

std::vector<Clause> concatenated(std::vector<std::vector<Clause>> covers) {
  std::size_t count = 0;
  for (const std::vector<Clause>& cover : covers) count += cover.size();
  std::vector<Clause> clauses;
  clauses.reserve(count);
  for (std::vector<Clause>& cover : covers) std::ranges::move(cover, std::back_inserter(clauses));
  return clauses;
}

std::vector<Term> merge_selectors(const TrainingSet& cases, const Complex& complex) {
  boost::container::small_vector<std::uint32_t, 32> columns;
  for (const Selector& selector : complex.selectors()) columns.push_back(selector.attribute);
  std::sort(columns.begin(), columns.end());
  std::vector<Term> terms(std::unique(columns.begin(), columns.end()) - columns.begin());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    terms[i].attribute = columns[i];
    if (!cases.attribute(columns[i]).is_ordered()) terms[i].kind = Term::Kind::none_of;
  }
  for (const Selector& selector : complex.selectors()) {
    const auto is_before = [&selector](const Term& t) { return t.attribute < selector.attribute; };
    merge(terms[std::ranges::count_if(terms, is_before)], selector,
          cases.attribute(selector.attribute));
  }
  return terms;
}

}  // namespace aq
