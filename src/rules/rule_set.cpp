#include "aq/rules/rule_set.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace aq {

std::size_t RuleSet::training_rows() const {
  return std::accumulate(class_sizes.begin(), class_sizes.end(), std::size_t{0});
}

std::size_t RuleSet::value_count() const {
  std::size_t count = 0;
  for (const Rule& rule : rules) {
    for (const Condition& condition : rule.conditions) count += condition.values.size();
  }
  return count;
}

std::string RuleSet::label(std::size_t rule) const {
  return "R" + std::to_string(rules[rule].number == 0 ? rule + 1 : rules[rule].number);
}

std::optional<Code> positive_class(const RuleSet& rules) {
  if (rules.positive) return rules.positive;
  if (rules.target || rules.class_sizes.size() != 2) return rules.target;
  return rules.class_sizes[0] < rules.class_sizes[1] ? 0 : 1;
}

std::vector<bool> used_attributes(const RuleSet& rules) {
  std::vector<bool> used(rules.schema.attributes.size());
  for (const Rule& rule : rules.rules) {
    for (const Condition& condition : rule.conditions) used[condition.attribute] = true;
  }
  return used;
}

void renumber(RuleSet& rules) {
  for (std::size_t i = 0; i < rules.rules.size(); ++i) rules.rules[i].number = i + 1;
}

void drop_unused_attributes(RuleSet& rules) {
  std::vector<Attribute>& attributes = rules.schema.attributes;
  const std::vector<bool> used = used_attributes(rules);
  std::vector<Attribute> kept;
  std::vector<std::uint32_t> new_index(attributes.size());
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    new_index[i] = kept.size();
    if (used[i]) kept.push_back(std::move(attributes[i]));
  }
  attributes = std::move(kept);
  std::erase_if(rules.usual, [&](const Usual& usual) {
    return !std::ranges::contains(attributes, usual.attribute, &Attribute::name);
  });
  for (Rule& rule : rules.rules) {
    for (Condition& condition : rule.conditions) {
      condition.attribute = new_index[condition.attribute];
    }
  }
}

}  // namespace aq
