#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/validate/effects.hpp"
#include "aq/validate/importance.hpp"
#include "aq/validate/scorecard.hpp"

namespace aq {

struct AuditOptions {
  /// Rows to keep for each rule: this many that it gets right, and as many that it gets wrong.
  std::size_t examples = 3;
  /// The column that names the examples, in place of their row numbers.
  std::optional<std::size_t> id_column;
};

/// A row that a rule matches, as typed. Only the cells that the rule tests are kept.
struct ExampleRow {
  std::string id;
  /// By condition.
  std::vector<std::string> cells;
  std::string actual;
};

struct RuleAudit {
  Coverage coverage;
  std::vector<ExampleRow> right;
  std::vector<ExampleRow> wrong;
};

/// How a rule set fares on the rows of a table that have a decision.
struct Audit {
  /// The rule set's classes, then those that only the table has.
  std::vector<std::string> classes;
  Scorecard scorecard;
  /// The rows decided by complete matching, by partial matching, and by default.
  std::array<std::size_t, 3> matches{};
  std::vector<RuleAudit> rules;
  /// Most important first.
  std::vector<Importance> attributes;
  /// What their losses are in: AUC if the rows have both of two classes, else log loss.
  Figure importance_by = Figure::log_loss;
  /// For an additive model, those of the attributes that matter most.
  Effects effects;
  /// For a scorecard, by total points: the rows, and those of them in the positive class.
  std::map<long, Coverage> totals;
};

/// Streams the rows of `reader`, which reads by the rules' schema.
Audit audit_rules(const RuleSet& rules, CaseReader& reader, const AuditOptions& options = {},
                  const Monitor& monitor = {});

/// Whether the audited rows seem to be the training rows: the rules' own counts come back, or the
/// class sizes do and at least half the counts, as after an edit. If not, they may still be.
bool is_training_table(const RuleSet& rules, const Audit& audit);

}  // namespace aq
