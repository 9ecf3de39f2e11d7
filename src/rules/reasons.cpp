#include "aq/rules/reasons.hpp"

#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {

int reason_sign(const RuleSet& rules, const Rule& rule, Code predicted) {
  if (rule.decision == predicted) return 1;
  return rules.voting.scheme == Scheme::odds && rules.class_sizes.size() == 2 ? -1 : 0;
}

std::string reason_text(const RuleSet& rules, std::size_t rule) {
  // The text is written once for each row that it explains.
  constexpr std::size_t most_values = 8;
  std::vector<std::string> parts;
  for (const Condition& condition : rules.rules[rule].conditions) {
    const Attribute& attribute = rules.schema.attributes[condition.attribute];
    parts.push_back(condition.values.size() <= most_values
                        ? condition_text(attribute, condition)
                        : aq::format("{} {}in {} values", name_text(attribute.name),
                                     condition.negated ? "not " : "", condition.values.size()));
  }
  return aq::format("{}: {}", rules.label(rule), parts.empty() ? "TRUE" : joined(parts, " AND "));
}

}  // namespace aq
