#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "aq/rules/rule_set.hpp"

namespace aq {

/// How a nominal condition is stated. It changes predictions only for unseen values.
enum class Negation : std::uint8_t {
  automatic,  ///< The shorter form, the positive one on a tie.
  always,
  never,
};

inline constexpr std::array<std::pair<std::string_view, Negation>, 3> negation_names = {
    {{"auto", Negation::automatic}, {"always", Negation::always}, {"never", Negation::never}}};

/// Restates a test of values over a domain of `domain_size`. Other tests stay as they are, and so
/// does one whose other form would list no value.
void restate(Condition& condition, std::size_t domain_size, Negation negation);

/// Restates every condition on a nominal or ordinal attribute.
void restate(RuleSet& rules, Negation negation);

}  // namespace aq
