#include "report/phrases.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"

namespace aq {
namespace {

std::string method_phrase(const Validation& validation) {
  const FoldResult& first = validation.folds.front();
  switch (validation.protocol.method) {
    case Method::leave_one_out:
      return validation.group.empty() ? "leave-one-out" : "leave-one-group-out";
    case Method::given: return counted(first.fold_count, "given fold");
    case Method::holdout:
      return aq::format("holdout of {} of {} rows", amount_text(first.test_rows),
                        amount_text(first.train_rows + first.test_rows));
    default:
      if (!validation.time.empty()) return counted(first.fold_count, "period");
      return aq::format("{}-fold cross-validation", first.fold_count);
  }
}

std::string_view default_sizes(const Validation& validation) {
  const Method method = validation.protocol.method;
  if (method == Method::leave_one_out) return "under 100 rows";
  if (method == Method::holdout) return "from 1,000 rows";
  if (!validation.time.empty()) return "under 1,000 rows";
  return validation.rows < 1000 ? "for 100 to 999 rows" : "for under 100 groups";
}

}  // namespace

std::vector<Code> classes_in(const Cluster& cluster) {
  std::vector<Code> codes = {cluster.majority};
  for (Code code = 0; code < cluster.class_sizes.size(); ++code) {
    if (cluster.class_sizes[code] > 0 && code != cluster.majority) codes.push_back(code);
  }
  sort_descending(codes, [&](Code code) { return cluster.class_sizes[code]; });
  return codes;
}

double purity(const Cluster& cluster) {
  return static_cast<double>(cluster.class_sizes[cluster.majority]) /
         static_cast<double>(cluster.size);
}

std::vector<std::string> class_counts(const Cluster& cluster, const Attribute& decision) {
  std::vector<std::string> counts;
  for (const Code code : classes_in(cluster)) {
    counts.push_back(aq::format("{} ({})", decision.values[code], cluster.class_sizes[code]));
  }
  return counts;
}

std::string amount_text(double amount) { return aq::format("{:.10g}", amount); }

std::string shape_phrase(const Validation& validation) {
  return aq::format(
      "{}{}, {}, {}", counted(validation.rows, "row"),
      validation.row_weights.empty() ? "" : " weighted by " + cited(validation.row_weights),
      counted(validation.attributes, "attribute"),
      counted(validation.decision.values.size(), "class", "classes"));
}

std::string protocol_phrase(const Validation& validation) {
  const Protocol& protocol = validation.protocol;
  const FoldResult& first = validation.folds.front();
  std::string text = method_phrase(validation);
  if (!validation.group.empty()) text += ", grouped by " + cited(validation.group);
  if (!validation.time.empty()) text += ", trained on rows earlier in " + cited(validation.time);
  if (protocol.repeats > 1) text += aq::format(", {} repeats", protocol.repeats);
  if (validation.time.empty() &&
      (protocol.method == Method::kfold || protocol.method == Method::holdout)) {
    text += aq::format(", {}stratified, seed {}", protocol.stratified ? "" : "not ", protocol.seed);
  }
  if (validation.folds.size() == protocol.repeats && first.fold_count > 1) {
    text += aq::format(", fold {} only", first.fold);
  }
  if (validation.chosen_by_size) {
    text += aq::format(" (the default {}; see --method)", default_sizes(validation));
  }
  return text;
}

std::string size_phrase(const FoldSummary& summary) {
  if (summary.prototypes > 0) return aq::format("{:.1f} prototypes", summary.prototypes);
  if (summary.rules == 0) return "";
  const bool has_lists = summary.values >= summary.conditions + 1;
  return aq::format("{:.1f} rules, {:.1f} conditions{}", summary.rules, summary.conditions,
                    has_lists ? aq::format(", {:.1f} listed values", summary.values) : "");
}

std::string one_class_remark(const Validation& validation) {
  const std::optional<Code> sole = validation.scorecard.sole_prediction();
  if (!sole) return "";
  const std::optional<Code> positive = validation.scorecard.positive();
  return aq::format(
      "only one class, {}, was ever predicted; {}--recall R sets the threshold to find the share R "
      "of {}",
      cited(validation.decision.values[*sole]), positive ? "" : "with --positive CLASS, ",
      positive ? cited(validation.decision.values[*positive]) : "that class");
}

std::string why_undefined(const Scorecard& scores, Figure figure) {
  if (figure == Figure::recall || figure == Figure::precision) {
    if (!scores.positive()) return "name the class of interest with --positive";
    return figure == Figure::recall ? "no tested row is in the positive class"
                                    : "no row was predicted to be in the positive class";
  }
  if (scores.majority_error_rate() == 0) return "the tested rows are all in one class";
  return aq::format("tested rows times classes are over {}", Scorecard::most_ranked);
}

MatrixHeadings matrix_headings(const std::vector<std::string>& names) {
  constexpr std::size_t room = 50;
  constexpr std::size_t width_of_a_number = 4;
  MatrixHeadings headings{names, names};
  if (joined(names, "").size() <= std::max(room, width_of_a_number * names.size())) return headings;
  for (std::size_t i = 0; i < names.size(); ++i) {
    headings.columns[i] = aq::format("({})", i + 1);
    headings.rows[i] = headings.columns[i] + " " + names[i];
  }
  return headings;
}

}  // namespace aq
