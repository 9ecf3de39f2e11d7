#include <algorithm>
#include <cmath>
#include <ranges>

#include "aq/core/format.hpp"
#include "report/html/views.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

constexpr std::size_t most_classes_in_half_width = 10;
constexpr std::size_t most_confusions_on_page = 500;
/// The width that print leaves for the headings of the matrix's rows.
constexpr std::size_t row_heading_digits = 16;

View matrix_view(const Scorecard& scores, const std::vector<std::string>& names) {
  const MatrixHeadings headings = matrix_headings(names);
  View matrix;
  std::size_t digits = row_heading_digits;
  for (Code actual = 0; actual < names.size(); ++actual) {
    matrix.add("columns", {{"name", names[actual]}, {"heading", headings.columns[actual]}});
    digits += 1 + std::max(headings.columns[actual].size(),
                           amount_text(scores.classes()[actual].predicted).size());
    View row{{"heading", headings.rows[actual]}};
    for (Code predicted = 0; predicted < names.size(); ++predicted) {
      const double count = scores.count(actual, predicted);
      // By the root, so that rare mistakes still show.
      const double shade = std::sqrt(rate(count, scores.classes()[actual].actual).value_or(0));
      const char* const outcome = actual == predicted ? "right" : "wrong";
      row.add("cells", {{"count", amount_text(count)},
                        {"share", aq::format("{:.2f}", shade)},
                        {"style", count == 0 ? "empty" : outcome}});
    }
    matrix.add("rows", std::move(row));
  }
  matrix.set("digits", std::to_string(digits));
  return matrix;
}

void add_confusions(View& view, const Scorecard& scores, const std::vector<std::string>& names) {
  std::vector<Confusion> confusions = scores.confusions();
  const std::string all = counted(confusions.size(), "confusion");
  const bool too_many = confusions.size() > most_confusions_on_page;
  if (too_many) confusions.resize(most_confusions_on_page);
  view.set("confusion_count",
           too_many ? aq::format("largest {} of {}", confusions.size(), all) : all);
  for (const Confusion& cell : confusions) {
    view.add("confusions", {{"actual", names[cell.actual]},
                            {"predicted", names[cell.predicted]},
                            {"count", amount_text(cell.rows)}});
  }
}

}  // namespace

std::vector<std::string> class_styles(const Scorecard& scores) {
  return class_styles(scores.classes() | std::views::transform(&ClassScore::actual) |
                      std::ranges::to<std::vector>());
}

View scorecard_view(const Scorecard& scores, const std::vector<std::string>& names) {
  View view;
  if (std::optional<View> ranking = ranking_view(scores, names))
    view.add("ranking", *std::move(ranking));
  const std::vector<std::string> styles = class_styles(scores);
  if (names.size() > most_classes_in_matrix) {
    add_confusions(view, scores, names);
  } else {
    view.add("matrix", matrix_view(scores, names));
    if (names.size() > most_classes_in_half_width) view.set("wide", "yes");
  }
  for (Code decision = 0; decision < names.size(); ++decision) {
    const ClassScore& score = scores.classes()[decision];
    view.add("classes", View{{"name", names[decision]},
                             {"code", std::to_string(decision)},
                             {"style", styles[decision]},
                             {"count", amount_text(score.actual)}}
                            .add("bars", bar(score.recall(), 1, percent(score.recall())))
                            .add("bars", bar(score.precision(), 1, percent(score.precision()))));
  }
  return view;
}

}  // namespace aq
