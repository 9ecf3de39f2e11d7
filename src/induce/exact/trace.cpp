#include "induce/exact/trace.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {

Trace::Trace(const TrainingSet& cases, RuleLearner learner, const Monitor& monitor)
    : cases_(cases),
      monitor_(monitor),
      learner_(learner),
      lower_(cases, Conflicts::certain),
      upper_(cases, Conflicts::possible),
      statement_(cases, Negation::automatic) {
  if (lower_.has_lers_cells()) characteristic_sets();
}

void Trace::characteristic_sets() const {
  RowList positions = first_rows(cases_.size());
  std::ranges::sort(positions, {}, [this](Row position) { return cases_.table_row(position); });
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

Star::Observer Trace::seed(Row position) {
  seed_ = case_text(position);
  negatives_.clear();
  line("Seed " + seed_);
  return [this](Row negative, const PartialStar& partial, const Star& star) {
    step(negative, partial, star);
  };
}

void Trace::step(Row negative, const PartialStar& partial, const Star& star) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < partial.size(); ++i) {
    parts.push_back(selector_text(partial.selector(i)));
  }
  line(aq::format("  G({} | {}) = {}", seed_, case_text(negative), joined(parts, "; ")));
  const bool is_first = negatives_.empty();
  negatives_ += (is_first ? "" : ",") + case_text(negative);
  if (is_first && !star.is_trimmed()) return;
  parts.clear();
  if (star.is_trimmed() && star.best() != nullptr) parts.push_back(complex_text(*star.best()));
  for (const Star::Member& member : star.members()) {
    if (!star.is_trimmed() || !member.cases.negatives.empty())
      parts.push_back(complex_text(member.complex));
  }
  line(aq::format("  G({} | {}){} = {}", seed_, negatives_, star.is_trimmed() ? ", trimmed" : "",
                  joined(parts, "; ")));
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

std::string Trace::complex_text(const Complex& complex) {
  return terms_text(merge_selectors(cases_, complex));
}

}  // namespace aq
