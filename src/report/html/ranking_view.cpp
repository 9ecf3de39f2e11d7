#include <algorithm>
#include <cmath>
#include <ranges>

#include "aq/core/format.hpp"
#include "report/html/chart.hpp"
#include "report/html/views.hpp"

namespace aq {
namespace {

/// One of an operating point's shares, as an axis.
struct Share {
  double OperatingPoint::* value;
  const char* title;
  /// What figures.js calls it.
  const char* key;
};

constexpr Share recall_share{&OperatingPoint::recall, "Recall", "recall"};
constexpr Share precision_share{&OperatingPoint::precision, "Precision", "precision"};
constexpr Share alarm_share{&OperatingPoint::false_positive_rate, "False positive rate", "alarms"};
constexpr Share flagged_share{&OperatingPoint::flagged, "Rows flagged", "flagged"};

class RankingCurves {
 public:
  RankingCurves(const Scorecard& scores, std::vector<OperatingPoint> points)
      : points_(std::move(points)),
        score_(scores.classes()[scores.positive().value()]),
        others_(scores.tested() - score_.actual),
        own_{.flagged = score_.predicted / scores.tested(),
             .recall = score_.right / score_.actual,
             .false_positive_rate = (score_.predicted - score_.right) / others_,
             .precision = score_.precision().value_or(0)} {}

  View curve(std::string_view name, const std::string& remark, Share x, Share y) const {
    Chart chart({x.title, 0, 1, Ticks::percent}, {y.title, 0, 1, Ticks::percent}, 340, 290);
    // Precision does not run straight between two thresholds, so it is drawn in steps.
    const bool in_steps = y.value == &OperatingPoint::precision;
    const double chance = points_.back().precision;
    chart.guide({0, in_steps ? chance : 0}, {1, in_steps ? chance : 1});
    std::vector<Spot> spots = {{0, in_steps ? points_.front().precision : 0}};
    for (const OperatingPoint& point : points_) {
      if (in_steps) spots.push_back({spots.back().x, point.*y.value});
      spots.push_back({point.*x.value, point.*y.value});
    }
    chart.curve(spots, {});
    if (!in_steps || score_.predicted > 0) {
      chart.ring({own_.*x.value, own_.*y.value}, "",
                 {.tip = aq::format("The model's own decision: recall {}, precision {}",
                                    percent(score_.recall()), percent(score_.precision()))});
    }
    chart.add_cursor(x.key, y.key);
    return View{{"name", name}, {"remark", remark}}.add("chart", std::move(chart).finish());
  }

  /// The slider's stops, by rising threshold, and the one nearest to the model's own decision.
  void add_slider(View& view) const {
    std::vector<std::string> stops;
    for (const OperatingPoint& point : points_ | std::views::reverse) {
      stops.push_back(aq::format("[{:.6g},{:.12g},{:.12g}]", point.threshold,
                                 point.recall * score_.actual,
                                 point.false_positive_rate * others_));
    }
    const auto own = std::ranges::min_element(points_, {}, [&](const OperatingPoint& point) {
      return std::abs(point.flagged - own_.flagged);
    });
    view.set("points", "[" + joined(stops, ",") + "]");
    view.set("last_point", std::to_string(points_.size() - 1));
    view.set("own_point", std::to_string(points_.end() - own - 1));
  }

 private:
  std::vector<OperatingPoint> points_;
  ClassScore score_;
  double others_;
  OperatingPoint own_;
};

std::string figure_text(const Scorecard& scores, Figure figure) {
  const Rate value = scores.figure(figure);
  return value ? aq::format("{:.3f}", *value) : "–";
}

}  // namespace

std::optional<View> ranking_view(const Scorecard& scores, const std::vector<std::string>& names) {
  std::vector<OperatingPoint> points = scores.ranking().curve();
  if (names.size() != 2 || points.empty()) return std::nullopt;
  const RankingCurves curves(scores, std::move(points));
  View view{{"positive", isolated(names[scores.positive().value()])},
            {"positive_code", std::to_string(scores.positive().value())}};
  view.add("curves", curves.curve("ROC", "AUC " + figure_text(scores, Figure::auc), alarm_share,
                                  recall_share));
  view.add("curves", curves.curve("Precision-recall",
                                  "average " + figure_text(scores, Figure::average_precision),
                                  recall_share, precision_share));
  view.add("curves", curves.curve("Gains", "riskiest rows first", flagged_share, recall_share));
  curves.add_slider(view);
  return view;
}

void add_ranking_tiles(View& view, const Scorecard& scores) {
  if (!scores.figure(Figure::auc)) return;
  view.add("tiles", tile("AUC", figure_text(scores, Figure::auc),
                         "log loss " + figure_text(scores, Figure::log_loss)));
  if (scores.classes().size() != 2 || !scores.positive()) return;
  const double chance = scores.classes()[scores.positive().value()].actual / scores.tested();
  view.add("tiles", tile("Average precision", figure_text(scores, Figure::average_precision),
                         aq::format("chance gives {:.3f}", chance)));
}

}  // namespace aq
