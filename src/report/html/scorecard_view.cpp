#include <algorithm>
#include <cmath>

#include "aq/core/format.hpp"
#include "report/html/html.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

constexpr std::size_t most_classes_in_half_width = 10;
constexpr std::size_t most_confusions_on_page = 500;

View matrix_view(const Scorecard& scores, const std::vector<std::string>& names) {
  const MatrixHeadings headings = matrix_headings(names);
  View matrix;
  for (Code actual = 0; actual < names.size(); ++actual) {
    matrix.add("columns", {{"name", names[actual]}, {"heading", headings.columns[actual]}});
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
  return matrix;
}

void add_confusions(View& view, const Scorecard& scores, const std::vector<std::string>& names) {
  std::vector<Confusion> confusions = scores.confusions();
  const std::string all = counted(confusions.size(), "confusion");
  const bool too_many = confusions.size() > most_confusions_on_page;
  if (too_many) confusions.resize(most_confusions_on_page);
  view.texts.emplace_back("confusion_count",
                          too_many ? aq::format("largest {} of {}", confusions.size(), all) : all);
  for (const Confusion& cell : confusions) {
    view.add("confusions", {{"actual", names[cell.actual]},
                            {"predicted", names[cell.predicted]},
                            {"count", amount_text(cell.rows)}});
  }
}

}  // namespace

View scorecard_view(const Scorecard& scores, const std::vector<std::string>& names) {
  View view;
  if (names.size() > most_classes_in_matrix) {
    add_confusions(view, scores, names);
  } else {
    view.add("matrix", matrix_view(scores, names));
    if (names.size() > most_classes_in_half_width) view.texts.emplace_back("wide", "yes");
  }
  for (Code decision = 0; decision < names.size(); ++decision) {
    const ClassScore& score = scores.classes()[decision];
    view.add("classes", View{{"name", names[decision]},
                             {"style", colour_style(decision)},
                             {"count", amount_text(score.actual)}}
                            .add("bars", bar(score.recall(), 1, percent(score.recall())))
                            .add("bars", bar(score.precision(), 1, percent(score.precision()))));
  }
  return view;
}

}  // namespace aq
