#include <algorithm>
#include <cmath>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/report/validation_report.hpp"
#include "report/html/chart.hpp"
#include "report/html/views.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

/// With more folds than this, neighbours share a column.
constexpr std::size_t most_columns = 100;

std::size_t folds_per_column(const Validation& validation) {
  return (validation.folds.size() + most_columns - 1) / most_columns;
}

/// Whether each repeat tests one part, as a holdout does.
bool has_only_repeats(const Validation& validation) {
  return validation.folds.size() == validation.protocol.repeats;
}

std::string fold_name(const FoldResult& fold, const Validation& validation) {
  const Protocol& protocol = validation.protocol;
  if (has_only_repeats(validation)) return aq::format("repeat {}", fold.repeat);
  return protocol.repeats == 1 ? aq::format("fold {}", fold.fold)
                               : aq::format("repeat {}, fold {}", fold.repeat, fold.fold);
}

View fold_chart(const Validation& validation) {
  const std::size_t step = folds_per_column(validation);
  std::vector<std::span<const FoldResult>> columns;
  double highest = 0;
  for (std::span rest = validation.folds; !rest.empty();
       rest = rest.subspan(columns.back().size())) {
    columns.push_back(rest.first(std::min(step, rest.size())));
    highest = std::max(highest, summarise(columns.back()).error_rate);
  }

  const bool repeated = validation.protocol.repeats > 1;
  const double start = (repeated ? 1 : validation.folds.front().fold) - 0.5;
  const double end = start + static_cast<double>(validation.folds.size());
  const char* const folds_title = repeated ? "Fold, counted through the repeats" : "Fold";
  Chart chart({has_only_repeats(validation) ? "Repeat" : folds_title, start, end, Ticks::whole},
              {"Error rate", 0, std::min(1.0, 1.15 * highest), Ticks::percent});
  double left = start;
  for (const std::span<const FoldResult> folds : columns) {
    const FoldSummary summary = summarise(folds);
    const auto width = static_cast<double>(folds.size());
    std::string name = fold_name(folds.front(), validation);
    if (folds.size() > 1) name += " to " + fold_name(folds.back(), validation);
    chart.column(left + 0.12 * width, left + 0.88 * width, summary.error_rate,
                 {colour_style(folds.front().repeat % 2 == 1 ? 0 : 8),
                  aq::format("{}: {} of {} wrong", name, summary.errors, summary.tested)});
    left += width;
  }
  const double pooled = validation.scorecard.error_rate();
  chart.guide({start, pooled}, {end, pooled});
  return std::move(chart).finish();
}

View calibration_chart(const Scorecard& scores) {
  Chart chart({"Confidence", 0, 1, Ticks::percent}, {"Accuracy", 0, 1, Ticks::percent});
  chart.guide({0, 0}, {1, 1});
  for (const ConfidenceBin& bin : scores.bins()) {
    if (bin.rows == 0) continue;
    const Rate accuracy = rate(bin.right, bin.rows);
    chart.dot({bin.mean_confidence(), accuracy.value()},
              2.5 + 10 * std::sqrt(rate(bin.rows, scores.tested()).value()),
              {.tip = aq::format("{}: {} sure, {} right",
                                 amount_text(bin.rows) + (bin.rows == 1 ? " row" : " rows"),
                                 percent(bin.mean_confidence()), percent(accuracy))});
  }
  return std::move(chart).finish();
}

void add_tiles(View& view, const Validation& validation) {
  const FoldSummary summary = summarise(validation.folds);
  const Scorecard& scores = validation.scorecard;
  add_ranking_tiles(view, scores);
  view.add("tiles", tile("Error rate", percent(summary.error_rate),
                         "95% interval " + percent_range(summary.low, summary.high)));
  view.add("tiles",
           tile("Majority baseline error", percent(scores.majority_error_rate()),
                "always " + isolated(validation.decision.values[scores.majority_class()])));
  view.add("tiles", tile("Balanced accuracy", percent(scores.balanced_accuracy()),
                         "mean recall of the classes"));
  view.add("tiles", tile("Calibration error", percent(scores.calibration_error()),
                         "confidence against accuracy"));
  if (summary.rules + summary.prototypes == 0) return;
  view.add("tiles",
           tile("Model size", aq::format("{:.1f}", summary.rules + summary.prototypes),
                summary.rules == 0 ? "prototypes"
                                   : aq::format("rules, {:.1f} conditions", summary.conditions)));
}

View table_view(const ValidatedTable& table, std::size_t number, const std::string& title) {
  const Validation& validation = table.validation;
  const std::size_t pooled = folds_per_column(validation);
  View view{{"number", std::to_string(number)},
            {"name", title},
            {"shape", shape_phrase(validation)},
            {"protocol", protocol_phrase(validation)},
            {"one_class", one_class_remark(validation)},
            {"fold_unit", has_only_repeats(validation) ? "repeat" : "fold"},
            {"fold_remark", pooled > 1 ? aq::format("A column pools {} folds. ", pooled) : ""}};
  add_tiles(view, validation);
  if (validation.folds.size() > 1) view.add("fold_chart", fold_chart(validation));
  view.add("calibration_chart", calibration_chart(validation.scorecard));
  view.add("scorecard", scorecard_view(validation.scorecard, validation.decision.values));
  return view;
}

View overview_row(const ValidatedTable& table, std::size_t number, const std::string& title) {
  const FoldSummary summary = summarise(table.validation.folds);
  const Rate auc = table.validation.scorecard.figure(Figure::auc);
  const double baseline = table.validation.scorecard.majority_error_rate();
  return View{{"number", std::to_string(number)},
              {"name", title},
              {"auc", auc ? aq::format("{:.3f}", *auc) : "–"},
              {"size", size_phrase(summary)}}
      .add("bars", bar(summary.error_rate, 1, percent(summary.error_rate),
                       percent_range(summary.low, summary.high)))
      .add("bars", bar(baseline, 1, percent(baseline)));
}

}  // namespace

std::string validation_page(const ValidationReport& report) {
  const std::size_t count = report.tables.size();
  View page{{"title", "Validation on " + (count == 1 ? file_title(report.tables.front().name)
                                                     : counted(count, "table"))},
            {"subtitle", "Learner: " + report.label}};
  const std::vector<std::string> titles =
      file_titles(report.tables | std::views::transform(&ValidatedTable::name) |
                  std::ranges::to<std::vector>());
  View overview;
  for (std::size_t i = 0; i < count; ++i) {
    page.add("tables", table_view(report.tables[i], i + 1, titles[i]));
    overview.add("rows", overview_row(report.tables[i], i + 1, titles[i]));
  }
  if (count > 1) page.add("overview", std::move(overview));
  return render_page("validation.html", page);
}

}  // namespace aq
