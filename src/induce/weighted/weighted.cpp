#include "induce/weighted/weighted.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "induce/statement.hpp"
#include "induce/weighted/compact/compact.hpp"
#include "induce/weighted/compact/scorecard.hpp"
#include "induce/weighted/compact/verdicts.hpp"
#include "induce/weighted/ensemble/ensemble.hpp"
#include "induce/weighted/loss/evidence.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

constexpr std::size_t no_limit = std::numeric_limits<Row>::max();

void require_two_classes(const TrainingSet& cases, std::string_view option, std::string_view what) {
  if (cases.concepts().size() <= 2) return;
  throw OptionError(
      option, aq::format("{}needs two classes, but {} has {}: name one with --target", what,
                         cited(cases.table().schema().decision.name), cases.concepts().size()));
}

void set_trends(const TrainingSet& cases, const std::vector<std::string>& lists,
                std::string_view option, Trend trend, std::vector<Trend>& trends) {
  if (lists.empty()) return;
  require_two_classes(cases, option, "");
  const std::vector<Attribute>& attributes = cases.table().schema().attributes;
  std::vector<std::string> names(attributes.size());
  std::ranges::transform(attributes, names.begin(), &Attribute::name);
  const NameIndex index(names);
  for (const std::string& list : lists) {
    // A name may itself hold a comma.
    for (const std::string& name : index.find(list) ? std::vector{list} : listed(list)) {
      const auto refuse = [&](std::string_view reason) {
        return OptionError(option, aq::format("names {}, {}", cited(name), reason));
      };
      const std::optional<std::size_t> column = index.find(name);
      if (!column) throw refuse("but the attributes are " + some_cited(names));
      if (attributes[*column].type == Type::nominal)
        throw refuse("whose values have no order: give one with --ordinal");
      if (trends[*column] * trend == Trend::falling) throw refuse("which is to be increasing");
      trends[*column] = trend;
    }
  }
}

RuleLimits limits_of(const TrainingSet& cases, const InduceOptions& options) {
  RuleLimits limits{options.mode == Mode::scorecard ? 1 : options.max_conditions.value_or(no_limit),
                    options.min_strength, std::min(options.maxstar.value_or(1), no_limit),
                    std::vector<Trend>(cases.attribute_count())};
  if (limits.width == 0) limits.width = no_limit;
  set_trends(cases, options.increasing, "--increasing", Trend::rising, limits.trends);
  set_trends(cases, options.decreasing, "--decreasing", Trend::falling, limits.trends);
  return limits;
}

WeightedModel model_of_mode(const Problem& problem, const InduceOptions& options) {
  if (options.mode == Mode::ensemble) {
    WeightedModel model = ensemble_model(problem, options.covers);
    if (!votes_by_odds(options)) make_rules_pure(problem, model);
    return model;
  }
  if (options.mode == Mode::scorecard) return scorecard_model(problem);
  WeightedModel model = compact_model(problem, options.simplicity);
  if (!votes_by_odds(options)) make_rules_stand_alone(problem, model);
  if (model.is_cut_short && !options.max_rules) {
    problem.monitor.note(
        "the rules stop here to stay short, though the table has more to tell: --mode ensemble "
        "would use it");
  }
  return model;
}

}  // namespace

RuleSet learn_rules(const TrainingSet& cases, std::optional<Code> positive,
                    const InduceOptions& options, const Monitor& monitor) {
  const bool is_scorecard = options.mode == Mode::scorecard;
  if (is_scorecard) require_two_classes(cases, "--mode", "scorecard ");
  RuleLimits limits = limits_of(cases, options);
  const std::size_t concepts = cases.concepts().size();
  WeightedModel model{.bases = {0}};
  if (concepts > 1) {
    // Rules that will vote by their counts must each speak for a class of their own.
    const bool is_binary = concepts == 2 && positive && votes_by_odds(options);
    std::vector<std::size_t> ruled(is_binary ? 1 : concepts);
    std::ranges::iota(ruled, is_binary ? *positive : 0);
    const std::size_t most_rules = is_scorecard ? settings::scorecard_lines : no_limit;
    model = model_of_mode({cases, Bins(cases), case_weights(cases), ruled, std::move(limits),
                           options.max_rules.value_or(most_rules), options.seed, monitor},
                          options);
    // So that the positive concept's base is its log-odds.
    const double origin = is_binary ? model.bases[1 - *positive] : std::ranges::min(model.bases);
    for (double& base : model.bases) base = in_hundredths(base - origin);
  }
  RuleSet rules = Statement(cases, options.negation, Thresholds::roundest).rule_set(model.clauses);
  rules.bases = std::move(model.bases);
  rules.point_worth = model.point_worth;
  return rules;
}

}  // namespace aq::weighted
