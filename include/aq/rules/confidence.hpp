#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "aq/rules/voter.hpp"

namespace aq {

/// The fields of the rule file's `calibration` line, which reads `calibration NAME NUMBER ...`.
inline constexpr auto calibration_fields =
    std::to_array<std::pair<std::string_view, double Correction::*>>(
        {{"slope", &Correction::slope}, {"intercept", &Correction::intercept}});

/// The probability that the tally's decision is right. It is never 0 or 1.
double estimate_confidence(const RuleSet& rules, const Tally& tally);

}  // namespace aq
