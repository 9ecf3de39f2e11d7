#include "induce/trace.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {

Trace::Trace(const TrainingSet& cases, const Monitor& monitor)
    : cases_(cases), monitor_(monitor), statement_(cases, Negation::automatic) {}

void Trace::concept_goal(std::size_t concept_index, const RowSet& goal) {
  line(aq::format("Concept {}: {}",
                  decision_text(cases_.table().schema(), cases_.concepts()[concept_index].decision),
                  cases_text(SparseRows(goal))));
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
    Complex single;
    single.conjoin(partial.selector(i));
    parts.push_back(complex_text(single));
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
    if (attribute.values.size() == 2) restate(condition, 2, Negation::always);
    parts.push_back(condition_text(attribute, condition));
  }
  return parts.empty() ? "TRUE" : joined(parts, " AND ");
}

std::string Trace::case_text(Row position) const {
  return std::to_string(cases_.table().row_number(cases_.table_row(position)));
}

std::string Trace::complex_text(const Complex& complex) {
  return terms_text(merge_selectors(cases_, complex));
}

}  // namespace aq
