#pragma once

#include <bitset>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "aq/induce/induce.hpp"

// Rough sets and LEM2 straight from their definitions, on whole small tables.

namespace aq::test {

using CaseSet = std::bitset<512>;

CaseSet concept_of(const Table& table, Code decision);

/// By class, the union of its cases' characteristic sets that the policy admits.
std::vector<CaseSet> approximations(const Table& table, Conflicts conflicts,
                                    double probability = 0.5,
                                    std::span<const std::size_t> ignored = {});

/// What an attribute-concept cell matches: anything, as when classifying, or its concept's values.
enum class Reading : bool { classifying, learning };

CaseSet matched_by(const RuleSet& rules, const Rule& rule, const Table& table,
                   Reading reading = Reading::classifying);

struct PlainRule {
  /// Ascending.
  std::vector<std::size_t> columns;
  /// As when classifying.
  CaseSet matched;

  bool operator==(const PlainRule&) const = default;
};

/// Empty if some rule runs out of pairs, which only `*` and `-` can cause.
std::optional<std::vector<PlainRule>> plain_lem2(const Table& table, const CaseSet& positives);

std::size_t column_named(const Table& table, const std::string& name);

}  // namespace aq::test
