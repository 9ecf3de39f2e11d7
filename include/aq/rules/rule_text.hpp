#pragma once

#include <span>
#include <string>
#include <string_view>

#include "aq/rules/rule_set.hpp"

// The parts of a rule as the rule file spells them. All of it is safe to print on a terminal.

namespace aq {

/// A name or value: bare if it can be, else a JSON string.
std::string name_text(std::string_view name);

/// A threshold or a cell of a numeric attribute: the shortest decimal, or a date.
std::string number_text(const Attribute& attribute, double number);

/// `Temperature != normal`, `1 < x <= 2.5`.
std::string condition_text(const Attribute& attribute, const Condition& condition);

/// The conditions joined by AND, or `TRUE`.
std::string conditions_text(const Schema& schema, std::span<const Condition> conditions);

/// `Flu = yes`.
std::string decision_text(const Schema& schema, Code decision);

/// `IF Headache = yes THEN Flu = yes`.
std::string rule_text(const Schema& schema, const Rule& rule);

/// `lers`, `lers no-specificity`.
std::string voting_text(const Voting& voting);

}  // namespace aq
