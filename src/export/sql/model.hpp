#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "aq/rules/voting.hpp"
#include "export/sql/query.hpp"
#include "export/sql/rule_tests.hpp"

// From the rules' tests to a class, its probability and its reasons, as in Voter. The functions
// that take a Query add steps to it, and return expressions on those steps' columns.

namespace aq::sql {

/// So many classes get a column in one step, which leaves room for the cells under the engines'
/// limits.
inline constexpr std::size_t most_class_columns = 400;

struct Model {
  const RuleSet& rules;
  Syntax syntax;
  RuleTests tests;

  std::size_t class_count() const { return rules.schema.decision.values.size(); }
  std::string class_text(Code code) const {
    return syntax.text(rules.schema.decision.values[code]);
  }
};

// supports.cpp: each class's support, by class. Under Scheme::odds it is in log-odds; otherwise it
// is in the classifier's votes, divided by their common factor.

Expressions complete_supports(const Model& model, const Votes& votes);
Expressions partial_supports(const Model& model, const Votes& votes, bool with_costs);
/// By rule, the vote that it gives its class under partial matching; empty if it gives none.
Expressions partial_votes(const Model& model, const Votes& votes, bool with_costs);
/// Log-odds in whole votes, so that sums which tie for the classifier tie here.
std::string in_whole_votes(const Model& model, const Votes& votes, const std::string& log_odds);

// count.cpp

/// The columns that rank the classes.
struct Standings {
  /// By class; they are kept only if there are no more than most_class_columns.
  Expressions supports;
  std::string best;
  /// The class that has the best support.
  std::string leader;
};

struct Count {
  /// Whether some rule matches completely; empty where that makes no difference.
  std::string matched;
  Standings complete;
  /// NULL in a row that is matched. No columns if the voting has no partial matching.
  Standings partial;
};

/// A name for each class's column.
Expressions class_columns(const Model& model, std::string_view stem);

/// The columns' names start with `tag`. Ties go by tie_order.
Standings rank(const Model& model, Query& query, std::string_view comment, std::string_view tag,
               const Expressions& supports);

/// Not for a decision list.
Count count_votes(const Model& model, Query& query, bool with_costs, bool must_tell_matched);

/// The class that the votes decide on.
std::string decision(const Model& model, const Count& count);

/// For a decision list: `outcomes[i]` where rule i is the first to match, else `otherwise`.
std::string by_first_match(const Model& model, const Expressions& outcomes,
                           const std::string& otherwise);

/// The same, given the column that holds that rule's place, from 1.
std::string by_rule(const std::string& first, const Expressions& outcomes,
                    const std::string& otherwise);

// probabilities.cpp: by class.

/// `count` is of the plain votes.
Expressions probabilities(const Model& model, Query& query, const Count& count);
/// `first` is the column that holds the place of the first rule to match.
Expressions list_probabilities(const Model& model, const std::string& first);

// reasons.cpp: `wanted` texts, the strongest first, for the class in the column `predicted`.

Expressions reasons(const Model& model, Query& query, const Count& count,
                    const std::string& predicted, std::size_t wanted);
Expressions list_reasons(const Model& model, const std::string& first, const std::string& predicted,
                         std::size_t wanted);

}  // namespace aq::sql
