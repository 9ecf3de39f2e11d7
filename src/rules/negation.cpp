#include "aq/rules/negation.hpp"

#include <utility>

namespace aq {

void restate(Condition& condition, std::size_t domain_size, Negation negation) {
  const std::size_t listed = condition.values.size();
  if (condition.test != Test::values || listed == domain_size) return;
  const std::size_t allowed = condition.negated ? domain_size - listed : listed;
  const bool negated =
      negation == Negation::automatic ? 2 * allowed > domain_size : negation == Negation::always;
  if (negated == condition.negated) return;

  std::vector<Code> others;
  others.reserve(domain_size - listed);
  auto next = condition.values.begin();
  for (Code value = 0; value < domain_size; ++value) {
    if (next != condition.values.end() && *next == value) {
      ++next;
    } else {
      others.push_back(value);
    }
  }
  condition.values = std::move(others);
  condition.negated = negated;
}

void restate(RuleSet& rules, Negation negation) {
  for (Rule& rule : rules.rules) {
    for (Condition& condition : rule.conditions) {
      const Attribute& attribute = rules.schema.attributes[condition.attribute];
      if (!attribute.is_numeric()) restate(condition, attribute.values.size(), negation);
    }
  }
}

}  // namespace aq
