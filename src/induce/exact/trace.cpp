#include "induce/exact/trace.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {

Trace::Trace(const TrainingSet& cases, RuleLearner learner, const Monitor& monitor)
    : cases_(cases),
      monitor_(monitor),
      learner_(learner),
      lower_(cases, Conflicts::certain),
      upper_(cases, Conflicts::possible),
      statement_(cases, Negation::automatic,
                 learner == RuleLearner::lem2 ? Thresholds::midway : Thresholds::whole) {
  if (lower_.has_lers_cells()) characteristic_sets();
}

void Trace::characteristic_sets() const {
  RowList positions = first_rows(cases_.size());
  sort_ascending(positions, [this](Row position) { return cases_.table_row(position); });
  line("Characteristic sets");
  for (const Row position : positions) {
    line(aq::format("  K({}) = {}", case_text(position),
                    cases_text(characteristic_set(cases_, position))));
  }
}

void Trace::concept_goal(std::size_t concept_index, const RowSet& goal) {
  line(aq::format("Concept {}: {}",
                  decision_text(cases_.table().schema(), cases_.concepts()[concept_index].decision),
                  cases_text(SparseRows(cases_.members(concept_index)))));
  const RowSet lower = lower_.goal(concept_index);
  const RowSet upper = upper_.goal(concept_index);
  if (learner_ == RuleLearner::aq && lower == upper && !lower_.has_lers_cells()) return;
  line("  Lower approximation: " + cases_text(SparseRows(lower)));
  line("  Upper approximation: " + cases_text(SparseRows(upper)));
  if (lower != upper) line("  To cover: " + cases_text(SparseRows(goal)));
}

void Trace::seed(Row position) {
  seed_ = case_text(position);
  negatives_.clear();
  line("Seed " + seed_);
}

Star::Observer Trace::star(Row position) {
  seed(position);
  star_.clear();
  return [this](const Star::Step& step) { star_step(step); };
}

Beam::Observer Trace::beam(Row position) {
  seed(position);
  return [this](Row negative, const Alternatives& partial, const Beam& beam) {
    beam_step(negative, partial, beam);
  };
}

void Trace::partial_star(Row negative, std::span<const Selector> selectors) {
  std::vector<std::string> parts;
  for (const Selector& selector : selectors) parts.push_back(selector_text(selector));
  line(aq::format("  G({} | {}) = {}", seed_, case_text(negative), joined(parts, "; ")));
  negatives_ += (negatives_.empty() ? "" : ",") + case_text(negative);
}

/// Stars are told from the simplest complex up, as the textbook prints them.
void Trace::star_step(const Star::Step& step) {
  const auto simplest_first = [](std::vector<Complex> complexes) {
    std::ranges::stable_sort(complexes, &Complex::is_simpler_than);
    return complexes;
  };
  const std::string earlier = negatives_;
  partial_star(step.negative, step.partial_star);
  if (!star_.empty()) {
    std::vector<Complex> products;
    for (const Complex& complex : star_) {
      for (const Selector& selector : step.partial_star)
        products.emplace_back(complex).conjoin(selector);
    }
    line(aq::format("  G({0} | {1}) x G({0} | {2}) = {3}", seed_, earlier, case_text(step.negative),
                    complexes_text(products)));
    std::vector<Complex> absorbed = step.kept;
    absorbed.append_range(step.trimmed);
    line(aq::format("  G({} | {}) = {}", seed_, negatives_,
                    complexes_text(simplest_first(std::move(absorbed)))));
  }
  star_ = simplest_first(step.kept);
  if (step.trimmed.empty()) return;
  line("  Trimming drops " + complexes_text(simplest_first(step.trimmed)));
  line(aq::format("  G({} | {}), trimmed = {}", seed_, negatives_, complexes_text(star_)));
}

void Trace::beam_step(Row negative, const Alternatives& partial, const Beam& beam) {
  std::vector<Selector> selectors(partial.size());
  for (std::size_t i = 0; i < partial.size(); ++i) selectors[i] = partial.selector(i);
  partial_star(negative, selectors);
  std::vector<Complex> complexes;
  if (beam.best() != nullptr) complexes.push_back(*beam.best());
  for (const Beam::Member& member : beam.members()) {
    if (!member.cases.negatives.empty()) complexes.push_back(member.complex);
  }
  line(aq::format("  G({} | {}), trimmed = {}", seed_, negatives_, complexes_text(complexes)));
}

void Trace::choice(const Complex& complex, const Clause& clause) {
  const std::string chosen = complex_text(complex);
  const std::string refined = terms_text(clause.terms);
  line(aq::format("  Chosen: {}{}, covering {}", chosen,
                  refined == chosen ? "" : ", refined to " + refined, cases_text(clause.matched)));
}

void Trace::goal(const SparseRows& uncovered) const { line("Goal " + cases_text(uncovered)); }

void Trace::pair(const Pair& pair, const SparseRows& goal) {
  line(aq::format("  Add {}, a block of {}: goal {}", selector_text(pair.selector), pair.size,
                  cases_text(goal)));
}

void Trace::dead_end(Row position) const {
  line("  No pair is left: start again from the characteristic set that holds " +
       case_text(position));
}

void Trace::minimal_rule(const std::vector<Selector>& dropped, const Clause& clause) {
  for (const Selector& selector : dropped) line("  Drop " + selector_text(selector));
  line(aq::format("  Chosen: {}, covering {}", terms_text(clause.terms),
                  cases_text(clause.matched)));
}

void Trace::needless_rules(const std::vector<Clause>& grown, const std::vector<Clause>& kept) {
  auto next = kept.begin();
  for (const Clause& clause : grown) {
    if (next != kept.end() && next->terms == clause.terms) {
      ++next;
    } else {
      line("Needless rule: " + terms_text(clause.terms));
    }
  }
}

std::string Trace::cases_text(const SparseRows& cases) const {
  RowList rows;
  cases.for_each([&](Row position) { rows.push_back(cases_.table_row(position)); });
  std::ranges::sort(rows);
  std::vector<std::string> numbers;
  for (const Row row : rows) numbers.push_back(std::to_string(cases_.table().row_number(row)));
  return "{" + joined(numbers, ", ") + "}";
}

std::string Trace::terms_text(const std::vector<Term>& terms) {
  std::vector<std::string> parts;
  for (const Term& term : terms) {
    const Attribute& attribute = statement_.attribute(term.attribute);
    Condition condition = statement_.condition(term);
    if (learner_ == RuleLearner::aq && attribute.values.size() == 2) {
      restate(condition, 2, Negation::always);
    }
    parts.push_back(condition_text(attribute, condition));
  }
  return parts.empty() ? "TRUE" : joined(parts, " AND ");
}

std::string Trace::case_text(Row position) const {
  return std::to_string(cases_.table().row_number(cases_.table_row(position)));
}

std::string Trace::selector_text(const Selector& selector) {
  Complex single;
  single.conjoin(selector);
  return complex_text(single);
}

std::string Trace::complexes_text(const std::vector<Complex>& complexes) {
  std::vector<std::string> parts;
  parts.reserve(complexes.size());
  for (const Complex& complex : complexes) parts.push_back(complex_text(complex));
  return joined(parts, "; ");
}

std::string Trace::complex_text(const Complex& complex) {
  return terms_text(merge_selectors(cases_, complex));
}

}  // namespace aq
