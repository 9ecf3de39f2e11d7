#include "induce/weighted/search/conjunction.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "induce/cases/term_cases.hpp"

namespace aq::weighted {
namespace {

void intersect(Term& term, const Term& other) {
  term.low = std::max(term.low, other.low);
  term.high = std::min(term.high, other.high);
  if (term.kind == Term::Kind::range) return;
  const Term own = term;
  term.values.clear();
  const auto values = std::back_inserter(term.values);
  if (own.kind == Term::Kind::none_of && other.kind == Term::Kind::none_of) {
    std::ranges::set_union(own.values, other.values, values);
    return;
  }
  const auto [list, filter] =
      own.kind == Term::Kind::none_of ? std::pair(&other, &own) : std::pair(&own, &other);
  term.kind = list->kind;
  std::ranges::copy_if(list->values, values, [filter](Code code) { return filter->accepts(code); });
}

}  // namespace

bool tests(std::span<const Term> terms, std::uint32_t attribute) {
  return std::ranges::contains(terms, attribute, &Term::attribute);
}

std::size_t tested_attributes(std::span<const Term> terms) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < terms.size(); ++i)
    count += tests(terms.first(i), terms[i].attribute) ? 0 : 1;
  return count;
}

std::vector<Term> merged(std::span<const Term> terms) {
  std::vector<Term> result;
  result.reserve(terms.size());
  for (const Term& term : terms) {
    const auto place = std::ranges::lower_bound(result, term.attribute, {}, &Term::attribute);
    if (place != result.end() && place->attribute == term.attribute) {
      intersect(*place, term);
    } else {
      result.insert(place, term);
    }
  }
  return result;
}

Trend RuleLimits::required_sign(const Term& term) const {
  const Trend side = term.low > 0                   ? Trend::rising
                     : term.high != Term::unbounded ? Trend::falling
                                                    : Trend::free;
  return side * trends[term.attribute];
}

bool RuleLimits::allows(std::span<const Term> terms, double weight) const {
  return std::ranges::all_of(
      terms, [&](const Term& term) { return has_sign(weight, required_sign(term)); });
}

Term opposite(const Term& term) {
  Term other = term;
  if (term.kind != Term::Kind::range) {
    other.kind = term.kind == Term::Kind::one_of ? Term::Kind::none_of : Term::Kind::one_of;
  } else {
    other.low = term.low > 0 ? 0 : term.high + 1;
    other.high = term.low > 0 ? term.low - 1 : Term::unbounded;
  }
  return other;
}

void find_cases(const TrainingSet& cases, std::span<const Term> terms, RowSet& rows) {
  rows = cases.all();
  for (const Term& term : terms) narrow(cases, rows, term);
}

Coverage count_cases(const TrainingSet& cases, const RowSet& rows, std::size_t concept_index) {
  return {rows.count_common(cases.members(concept_index)), rows.count()};
}

}  // namespace aq::weighted
