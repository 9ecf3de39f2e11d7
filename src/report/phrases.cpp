#include "report/phrases.hpp"

#include <algorithm>

#include "aq/core/format.hpp"

namespace aq {
namespace {

std::string method_phrase(Method method, const FoldResult& first) {
  switch (method) {
    case Method::leave_one_out: return "leave-one-out";
    case Method::given: return counted(first.fold_count, "given fold");
    case Method::holdout:
      return aq::format("holdout of {} of {} rows", first.test_rows,
                        first.train_rows + first.test_rows);
    default: return aq::format("{}-fold cross-validation", first.fold_count);
  }
}

std::string_view default_sizes(Method method) {
  if (method == Method::leave_one_out) return "under 100 rows";
  return method == Method::kfold ? "for 100 to 999 rows" : "from 1,000 rows";
}

}  // namespace

std::vector<Code> classes_in(const Cluster& cluster) {
  std::vector<Code> codes = {cluster.majority};
  for (Code code = 0; code < cluster.class_sizes.size(); ++code) {
    if (cluster.class_sizes[code] > 0 && code != cluster.majority) codes.push_back(code);
  }
  std::ranges::stable_sort(codes, std::greater(),
                           [&](Code code) { return cluster.class_sizes[code]; });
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
  return aq::format("{}, {}, {}", counted(validation.rows, "row"),
                    counted(validation.attributes, "attribute"),
                    counted(validation.decision.values.size(), "class", "classes"));
}

std::string protocol_phrase(const Validation& validation) {
  const Protocol& protocol = validation.protocol;
  const FoldResult& first = validation.folds.front();
  std::string text = method_phrase(protocol.method, first);
  if (protocol.repeats > 1) text += aq::format(", {} repeats", protocol.repeats);
  if (protocol.method == Method::kfold || protocol.method == Method::holdout) {
    text += aq::format(", {}stratified, seed {}", protocol.stratified ? "" : "not ", protocol.seed);
  }
  if (validation.folds.size() == protocol.repeats && first.fold_count > 1) {
    text += aq::format(", fold {} only", first.fold);
  }
  if (validation.chosen_by_size) {
    text += aq::format(" (the default {}; see --method)", default_sizes(protocol.method));
  }
  return text;
}

std::string size_phrase(const FoldSummary& summary) {
  if (summary.prototypes > 0) return aq::format("{:.1f} prototypes", summary.prototypes);
  if (summary.rules == 0) return "";
  return aq::format("{:.1f} rules, {:.1f} conditions", summary.rules, summary.conditions);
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
