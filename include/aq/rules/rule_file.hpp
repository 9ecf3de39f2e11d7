#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/rules/rule_set.hpp"

namespace aq {

inline constexpr std::string_view rule_file_signature = "# aq-rules ";
/// Version 1 is read too. It had no `target` line, so the classes' spelling tells of a target
/// there.
inline constexpr std::string_view rule_file_version = "2";
inline constexpr std::size_t largest_rule_file = std::size_t{256} << 20U;

/// By Missing.
inline constexpr std::array<std::string_view, missing_kinds> missing_names = {"plain", "lost",
                                                                              "any", "concept"};

/// By LetterCase.
inline constexpr std::array<std::string_view, 3> letter_case_names = {"auto", "keep", "fold"};

/// The figures of a `calibration` line, which reads `calibration MATCH NAME NUMBER ...`.
inline constexpr auto correction_fields =
    std::to_array<std::pair<std::string_view, double Correction::*>>(
        {{"slope", &Correction::slope},
         {"intercept", &Correction::intercept},
         {"prior", &Correction::prior}});

/// What a rule file says in comments, beyond its legend. None of it affects a prediction.
struct RuleComments {
  /// Lines for the head of the file, without their `#`.
  std::vector<std::string> remarks;
  /// Empty, or each rule's coverage of rows that it was not learnt from.
  std::vector<Coverage> held_out;
};

/// The rule file, with a comment on each rule. A DataError if it could not be read back.
std::string rule_file_text(const RuleSet& rules, const RuleComments& comments = {});

/// Throws a DataError if a rule file of this text would be too large to read.
void check_rule_file_size(std::string_view text);

/// Reads our rule file or one of LERS, told apart by content. Attributes that no rule tests are
/// dropped. A DataError names `source` with the line and column.
RuleSet parse_rules(std::string_view text, std::string_view source = "rules",
                    const Monitor& monitor = {});

/// parse_rules on a file, or on standard input for `-`.
RuleSet read_rules(const std::string& path, const Monitor& monitor = {});

}  // namespace aq
