#include "induce/weighted/compact/scorecard.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "induce/weighted/compact/compact.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

struct Points {
  std::vector<double> points;
  /// The log-odds of one.
  double worth = 0;
  /// The deviance that they lose against the fitted weights.
  double loss = HUGE_VAL;
};

/// Near the fitted weights the deviance is a quadratic, so that points are judged without the
/// cases.
class PointSearch {
 public:
  PointSearch(const Curvatures& curvatures, std::span<const WeightedRule> rules)
      : curvatures_(curvatures), rules_(rules) {}

  /// Rounds each weight, and then moves one line at a time up or down while that helps.
  Points at(double worth) const {
    Points best{{}, worth};
    for (const WeightedRule& rule : rules_)
      best.points.push_back(bounded(rule, rule.weight / worth));
    std::vector<double> slopes = slopes_at(best);
    for (bool has_moved = true; std::exchange(has_moved, false);) {
      for (std::size_t i = 0; i < rules_.size(); ++i) {
        const double ideal = best.points[i] - slopes[i] / (between(i, i) * worth);
        const double move = bounded(rules_[i], ideal) - best.points[i];
        if (move * worth * (2 * slopes[i] + move * worth * between(i, i)) > -1e-9) continue;
        best.points[i] += move;
        for (std::size_t j = 0; j < slopes.size(); ++j) slopes[j] += move * worth * between(i, j);
        has_moved = true;
      }
    }
    best.loss = 0;
    for (std::size_t i = 0; i < slopes.size(); ++i) best.loss += slopes[i] * offset(best, i);
    return best;
  }

 private:
  /// Points never have the opposite sign of their weight, which a trend may depend on.
  static double bounded(const WeightedRule& rule, double points) {
    const double most = settings::most_points;
    return std::clamp(std::round(points), rule.weight < 0 ? -most : 0, rule.weight > 0 ? most : 0);
  }

  /// The curvature between two lines when the base follows them.
  double between(std::size_t i, std::size_t j) const {
    return curvatures_.at(i + 1, j + 1) -
           curvatures_.at(i + 1, 0) * curvatures_.at(j + 1, 0) / curvatures_.at(0, 0);
  }

  double offset(const Points& card, std::size_t i) const {
    return card.points[i] * card.worth - rules_[i].weight;
  }

  std::vector<double> slopes_at(const Points& card) const {
    std::vector<double> slopes(rules_.size());
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      for (std::size_t j = 0; j < slopes.size(); ++j) slopes[i] += between(i, j) * offset(card, j);
    }
    return slopes;
  }

  const Curvatures& curvatures_;
  std::span<const WeightedRule> rules_;
};

/// Tries worths at which the heaviest line has from half the most points to twice as many.
Points whole_points(const Problem& problem, Selection& selection) {
  const std::vector<WeightedRule>& rules = selection.rules();
  selection.odds().measure();
  const Curvatures curvatures(problem.cases, selection.odds(), rules, selection.ridge());
  const PointSearch search(curvatures, rules);
  double heaviest = 0;
  for (const WeightedRule& rule : rules) heaviest = std::max(heaviest, std::abs(rule.weight));
  Points best;
  for (int eighths = 4 * settings::most_points; eighths <= 16 * settings::most_points; ++eighths) {
    Points card = search.at(std::max(std::round(800 * heaviest / eighths), 1.0) / 100);
    if (card.loss < best.loss) best = std::move(card);
  }
  return best;
}

}  // namespace

WeightedModel scorecard_model(const Problem& problem) {
  Selection selection(problem);
  select_rules(problem, settings::scorecard_simplicity, selection);
  if (selection.rules().empty()) return selection.model();

  const Points card = whole_points(problem, selection);
  std::vector<double> weights = card.points;
  for (double& weight : weights) weight *= card.worth;
  selection.set_weights(weights);
  WeightedModel model = selection.model();
  for (Clause& clause : model.clauses)
    clause.weight = std::round(clause.weight.value_or(0) / card.worth);
  std::erase_if(model.clauses, [](const Clause& clause) { return clause.weight == 0; });
  model.point_worth = card.worth;
  return model;
}

}  // namespace aq::weighted
