#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/rules/probability.hpp"
#include "aq/rules/rule_text.hpp"
#include "report/html/chart.hpp"
#include "report/html/views.hpp"

namespace aq {
namespace {

constexpr std::size_t most_series = 4;
constexpr std::size_t most_values_named = 3;
/// The tallest column of a histogram, as a share of the plot's height.
constexpr double histogram_height = 0.25;

bool is_range(const Level& level) {
  return level.condition && level.condition->test == Test::interval;
}

/// "≤ 3", "> 3, ≤ 7" or "> 7".
std::string range_text(const Attribute& attribute, const Interval& range) {
  const auto text = [&](double end) { return number_text(attribute, end); };
  if (std::isinf(range.low) && std::isinf(range.high)) return "known";
  if (std::isinf(range.low)) return (range.high_closed ? "≤\u00a0" : "<\u00a0") + text(range.high);
  std::string from = (range.low_closed ? "≥\u00a0" : ">\u00a0") + text(range.low);
  if (std::isinf(range.high)) return from;
  return from + (range.high_closed ? ", ≤\u00a0" : ", <\u00a0") + text(range.high);
}

Html level_name(const Attribute& attribute, const Level& level) {
  if (!level.condition) return "(other values)";
  if (level.condition->test == Test::missing) return "(missing)";
  if (is_range(level)) return range_text(attribute, level.condition->interval);
  const std::vector<Code>& values = level.condition->values;
  std::vector<Html> names;
  for (const Code value : values | std::views::take(most_values_named)) {
    names.push_back(isolated(attribute.values[value]));
  }
  const std::size_t more = values.size() - names.size();
  return comma_separated(names) + (more > 0 ? aq::format(" and {} more", more) : "");
}

const char* direction_style(double shift) { return shift < 0 ? "lowers" : "raises"; }

/// The plot of one attribute: steps for a number's ranges, and bars for all other levels.
class EffectPlot {
 public:
  EffectPlot(const Schema& schema, const Audit& audit, const Effect& effect)
      : attribute_(schema.attributes[effect.attribute]),
        audit_(audit),
        effects_(audit.effects),
        effect_(effect),
        series_(first_rows(effects_.classes.size())) {
    sort_descending(series_, [&](Row series) {
      double moved = 0;
      for (const Level& level : effect.levels) {
        moved += static_cast<double>(level.rows) * std::abs(level.shifts[series]);
      }
      return moved;
    });
    series_.resize(std::min(series_.size(), most_series));
    // Colours tell a plot's classes apart, so if there are few enough each keeps its own.
    if (effects_.classes.size() <= palette_size) std::ranges::sort(series_);
    for (const Level& level : effect.levels) {
      for (const Row series : series_) {
        least_ = std::min(least_, level.shifts[series]);
        most_ = std::max(most_, level.shifts[series]);
      }
    }
  }

  View view() const {
    View view{{"name", attribute_.name},
              {"range", aq::format("odds {} to {}", odds_factor(least_), odds_factor(most_))}};
    if (!effect_.histogram.empty()) view.add("steps", steps());
    std::vector<const Level*> bars;
    for (const Level& level : effect_.levels) {
      if (!is_range(level)) bars.push_back(&level);
    }
    if (attribute_.type == Type::nominal) {
      sort_descending(bars, [&](const Level* level) { return level->shifts[series_[0]]; });
    }
    for (const Level* level : bars) view.add("levels", level_bar(*level));
    for (std::size_t i = 0; i < series_.size() && !has_one_class(); ++i) {
      view.add("series",
               {{"name", audit_.classes[effects_.classes[series_[i]]]}, {"style", style(i)}});
    }
    return view;
  }

 private:
  bool has_one_class() const { return effects_.classes.size() == 1; }

  std::string style(std::size_t place) const {
    return colour_style(effects_.classes.size() <= palette_size ? series_[place] : place);
  }

  std::string tip(const Level& level) const {
    std::vector<std::string> factors;
    for (const Row series : series_) factors.push_back(odds_factor(level.shifts[series]));
    return aq::format("odds {}; {} of the rows", joined(factors, ", "),
                      percent(rate(level.rows, effects_.rows)));
  }

  View steps() const {
    const double low = 1.1 * std::min(least_, -std::numbers::ln2);
    const double high = 1.1 * std::max(most_, std::numbers::ln2);
    const Ticks ticks = attribute_.type == Type::date ? Ticks::date : Ticks::decimal;
    Chart chart({"", effect_.low, effect_.high, ticks}, {"", low, high, Ticks::odds}, 340, 190);
    const auto bins = static_cast<double>(effect_.histogram.size());
    const auto edge = [&](double bin) { return std::lerp(effect_.low, effect_.high, bin / bins); };
    for (const auto [bin, rows] : std::views::enumerate(effect_.histogram)) {
      if (rows == 0) continue;
      const double share = rate(rows, std::ranges::max(effect_.histogram)).value();
      chart.column(edge(static_cast<double>(bin)), edge(static_cast<double>(bin + 1)),
                   std::lerp(low, high, histogram_height * share), {colour_style(palette_size)});
    }
    chart.guide({effect_.low, 0}, {effect_.high, 0});
    const auto within = [&](double x) { return std::clamp(x, effect_.low, effect_.high); };
    for (std::size_t i = 0; i < series_.size(); ++i) {
      std::vector<Spot> spots;
      for (const Level& level : effect_.levels | std::views::filter(is_range)) {
        spots.push_back({within(level.condition.value().interval.low), level.shifts[series_[i]]});
        spots.push_back({within(level.condition.value().interval.high), level.shifts[series_[i]]});
      }
      chart.curve(spots, {style(i)});
    }
    for (const Level& level : effect_.levels | std::views::filter(is_range)) {
      const Interval& range = level.condition.value().interval;
      chart.column(within(range.low), within(range.high), high,
                   {"unseen", range_text(attribute_, range) + ": " + tip(level)});
    }
    View view = std::move(chart).finish();
    view.set("description", "Odds against " + attribute_.name);
    return view;
  }

  View level_bar(const Level& level) const {
    const double full = std::max({-least_, most_, std::numbers::ln2});
    View view{{"label", level_name(attribute_, level)},
              {"tip", tip(level)},
              {"share", aq::format("{:.3f}", rate(level.rows, effects_.rows).value())},
              {"factor", has_one_class() ? odds_factor(level.shifts[0]) : ""}};
    for (std::size_t i = 0; i < series_.size(); ++i) {
      const double shift = level.shifts[series_[i]];
      view.add("shifts", {{"style", has_one_class() ? direction_style(shift) : style(i)},
                          {"from", aq::format("{:.3f}", std::min(shift, 0.0) / full)},
                          {"to", aq::format("{:.3f}", std::max(shift, 0.0) / full)}});
    }
    return view;
  }

  const Attribute& attribute_;
  const Audit& audit_;
  const Effects& effects_;
  const Effect& effect_;
  /// Places in Effects::classes: those that the attribute moves most.
  RowList series_;
  double least_ = 0;
  double most_ = 0;
};

View pair_view(const Schema& schema, const PairEffect& pair) {
  const Attribute& down = schema.attributes[pair.first.attribute];
  const Attribute& across = schema.attributes[pair.second.attribute];
  View view{{"first", isolated(down.name)},
            {"second", isolated(across.name)},
            {"decision", isolated(schema.decision.values[pair.decision])}};
  for (const Level& level : pair.second.levels) {
    view.add("columns", text_item(level_name(across, level)));
  }
  std::size_t cell = 0;
  for (const Level& level : pair.first.levels) {
    View row{{"heading", level_name(down, level)}};
    for (const std::size_t end = cell + pair.second.levels.size(); cell < end; ++cell) {
      const double shift = pair.shifts[cell];
      const bool has_rows = pair.rows[cell] > 0;
      // One scale for all pairs: the shade is full where the odds change by a factor of e.
      row.add("cells", {{"style", has_rows ? direction_style(shift) : "empty"},
                        {"share", aq::format("{:.2f}", std::min(std::abs(shift), 1.0))},
                        {"tip", counted(pair.rows[cell], "sampled row")},
                        {"factor", has_rows ? odds_factor(shift) : ""}});
    }
    view.add("rows", std::move(row));
  }
  return view;
}

Html meaning_of_odds(const Audit& audit) {
  const std::vector<Code>& classes = audit.effects.classes;
  if (classes.size() > 1) {
    return "What each attribute does to the odds of the classes that it moves most, all else "
           "being as in the table.";
  }
  Html meaning = "What each attribute does to the odds of " + isolated(audit.classes[classes[0]]) +
                 ", all else being as in the table.";
  const double risk = audit.scorecard.classes()[classes[0]].actual / audit.scorecard.tested();
  if (risk == 0 || risk == 1) return meaning;
  return meaning + aq::format(" Odds ×2 take the table's risk of {} to {}, and ÷2 to {}.",
                              percent(risk), percent(sigmoid(logit(risk) + std::numbers::ln2)),
                              percent(sigmoid(logit(risk) - std::numbers::ln2)));
}

}  // namespace

View effects_view(const RuleSet& rules, const Audit& audit) {
  const Effects& effects = audit.effects;
  View view{{"heading", effects.classes.size() == 1 ? "How risk changes with each attribute"
                                                    : "How the odds change with each attribute"},
            {"meaning", meaning_of_odds(audit)},
            {"has_pairs", flag(!effects.pairs.empty())}};
  for (const Effect& effect : effects.attributes) {
    view.add("plots", EffectPlot(rules.schema, audit, effect).view());
  }
  for (const PairEffect& pair : effects.pairs) view.add("pairs", pair_view(rules.schema, pair));
  return view;
}

}  // namespace aq
