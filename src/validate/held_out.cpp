#include "aq/validate/held_out.hpp"

#include <algorithm>

#include "aq/classify/rule_classifier.hpp"
#include "aq/validate/pipeline.hpp"

namespace aq {

void add_estimates(Scorecard& scorecard, const Table& table, RowSpan rows,
                   const Estimates& estimates) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    scorecard.add(table.class_of(rows[i]), estimates.predictions[i], estimates.of(i),
                  weight_of(table.row_weights(), rows[i]));
  }
}

Scorecard score_rows(const Classifier& model, const Table& table, RowSpan rows,
                     std::optional<Code> positive, const Monitor& monitor, Estimates* kept) {
  constexpr std::size_t batch_cells = 1U << 18U;
  constexpr std::size_t least_batch = 256;
  const std::size_t classes = table.class_count();
  const std::size_t batch_rows =
      std::max(least_batch, batch_cells / (table.attribute_count() + classes));
  Scorecard scorecard(classes, positive);
  if (kept != nullptr) *kept = Estimates(rows.size(), classes);
  for (std::size_t first = 0; first < rows.size(); first += batch_rows) {
    const RowSpan batch = rows.subspan(first, std::min(batch_rows, rows.size() - first));
    const Estimates estimates = model.estimate(Cases(table, batch));
    add_estimates(scorecard, table, batch, estimates);
    for (std::size_t i = 0; kept != nullptr && i < batch.size(); ++i) {
      kept->predictions[first + i] = estimates.predictions[i];
      std::copy_n(estimates.of(i).begin(), std::min(classes, estimates.classes),
                  kept->of(first + i).begin());
    }
    monitor.progress("testing", first + batch.size(), rows.size());
  }
  scorecard.settle();
  return scorecard;
}

Scorecard score_rules(const RuleSet& rules, const Table& table, RowSpan rows,
                      const InduceOptions& options) {
  const Table scored = scored_table(table, {.rules = options});
  return score_rows(RuleClassifier(rules, scored.schema()), scored, rows,
                    class_of_interest(scored, scored.all_rows(), options));
}

}  // namespace aq
