#include "induce/weighted/compact/plain_terms.hpp"

#include <algorithm>
#include <cmath>

#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// Tries ever less round numbers near the end of one term, until one does as well.
void round_end(const Problem& problem, Selection& selection, std::size_t place, std::size_t index) {
  Conjunction terms = selection.rules()[place].terms;
  Term& term = terms[index];
  if (problem.cases.table().attribute(term.attribute).type != Type::number) return;
  if (term.kind != Term::Kind::range || (term.low == 0 && term.high == Term::unbounded)) return;
  const AttributeBlocks& blocks = problem.cases.attribute(term.attribute);
  const std::vector<double>& numbers = blocks.column().numbers();
  const Code cut = term.low > 0 ? term.low : term.high + 1;
  const double lowest = numbers[blocks.first_code(1)];
  const double upper = numbers[cut];
  Code below = cut - 1;
  while (!blocks.occurs(below)) --below;
  const double middle = numbers[below] / 2 + upper / 2;
  if (middle == 0 || blocks.value_count() <= settings::bins / 2) return;

  // From one significant digit, by way of halves: 50, 45, 47, 47.5.
  double step = std::pow(10, std::floor(std::log10(std::abs(middle))));
  Code tried = cut;
  for (int turn = 0; turn < 5; step /= turn++ % 2 == 0 ? 2 : 5) {
    const double rounded = std::round(middle / step) * step;
    if (numbers[below] <= rounded && rounded < upper) return;
    auto code = static_cast<Code>(std::ranges::upper_bound(numbers, rounded + step * 1e-9) -
                                  numbers.begin());
    while (code < numbers.size() && !blocks.occurs(code)) ++code;
    if (rounded < lowest || code == numbers.size() || code == std::exchange(tried, code)) continue;
    (term.low > 0 ? term.low : term.high) = term.low > 0 ? code : code - 1;
    if (selection.restate(place, terms, selection.rules()[place].weight)) return;
  }
}

void name_exception(const Problem& problem, Selection& selection, std::size_t place) {
  const WeightedRule& rule = selection.rules()[place];
  if (rule.terms.size() > 1 || 3 * rule.rows->count() < 2 * problem.cases.size()) return;
  const Term& term = rule.terms[0];
  if (term.kind == Term::Kind::missing || term == Term{term.attribute, term.kind}) return;
  selection.restate(place, {opposite(term)}, -rule.weight);
}

}  // namespace

void make_terms_plain(const Problem& problem, Selection& selection) {
  for (std::size_t place = 0; place < selection.rules().size(); ++place) {
    if (problem.is_binary()) name_exception(problem, selection, place);
    for (std::size_t index = 0; index < selection.rules()[place].terms.size(); ++index)
      round_end(problem, selection, place, index);
  }
  selection.refit();
}

}  // namespace aq::weighted
