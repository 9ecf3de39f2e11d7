#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "aq/validate/audit.hpp"
#include "report/html/html.hpp"

// The parts that the rules page and the validation page are put together from.

namespace aq {

/// For scorecard.html: the confusion matrix, each class's recall and precision and, with two
/// classes, the curves and the threshold's slider.
View scorecard_view(const Scorecard& scores, const std::vector<std::string>& names);

/// The part of that on the curves; nothing unless the rows have both of two classes.
std::optional<View> ranking_view(const Scorecard& scores, const std::vector<std::string>& names);

/// Adds the tiles of AUC and average precision, where those are defined.
void add_ranking_tiles(View& view, const Scorecard& scores);

/// By class, as the scorecard colours them.
std::vector<std::string> class_styles(const Scorecard& scores);

/// For effects.html.
View effects_view(const RuleSet& rules, const Audit& audit);

/// For card.html. `evidence` says what rows the observed risks are from.
View card_view(const RuleSet& rules, const Audit& audit, const Html& evidence);

/// Adds the list "conditions".
void add_conditions(View& view, const Schema& schema, const Rule& rule);

/// What is known of the audited rows. Only the user can tell that the rules never saw them.
enum class RowOrigin : std::uint8_t { training, unknown, unseen };

/// A list shows this many rules at first.
inline constexpr std::size_t rules_at_a_time = 25;

struct RuleList {
  View view;
  /// The table's rows, and then the rules that have none, as text.
  std::vector<std::string> markup;
};

/// `id_name` heads the first column of the examples.
RuleList rule_list(const RuleSet& rules, const Audit& audit, RowOrigin origin,
                   std::string_view id_name);

}  // namespace aq
