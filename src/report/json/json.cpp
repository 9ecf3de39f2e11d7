// Validations, comparisons and clusterings as JSON. They share a file because the JSON library is
// slow to compile.

#include <cmath>

#include "aq/report/clustering_report.hpp"
#include "aq/report/comparison_report.hpp"
#include "aq/report/validation_report.hpp"
#include "report/json/json_text.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

/// Growing an ordered object copies all that it holds, so each starts with room for its keys.
Json object(std::size_t keys) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(keys);
  return json;
}

Json nullable(std::optional<double> number) { return number ? Json(*number) : Json(); }

/// Rows by their weights, as a whole number where it is one.
Json amount(double rows) {
  return rows == std::floor(rows) && rows < 1e15 ? Json(static_cast<std::uint64_t>(rows))
                                                 : Json(rows);
}

Json nullable(const std::string& name) { return name.empty() ? Json() : Json(name); }

void add_figures(Json& json, const Figures& figures) {
  for (const FigureName& name : figure_names) json[name.key] = nullable(figures[name.figure]);
}

Json points_json(const std::vector<OperatingPoint>& points) {
  Json list = Json::array();
  for (const OperatingPoint& point : points) {
    list.push_back({{"threshold", point.threshold},
                    {"flagged", point.flagged},
                    {"recall", point.recall},
                    {"false_positive_rate", point.false_positive_rate},
                    {"precision", point.precision},
                    {"lift", point.lift}});
  }
  return list;
}

const char* method_name(Method method) {
  switch (method) {
    case Method::leave_one_out: return "loo";
    case Method::holdout: return "holdout";
    case Method::given: return "given";
    default: return "kfold";
  }
}

void add_summary(Json& json, const FoldSummary& summary) {
  json["test_rows"] = amount(summary.tested);
  json["errors"] = amount(summary.errors);
  json["error_rate"] = summary.error_rate;
  json["interval"] = {summary.low, summary.high};
  json["repeat_deviation"] = nullable(summary.repeat_deviation);
  json["rules"] = summary.rules;
  json["conditions"] = summary.conditions;
  json["values"] = summary.values;
  json["prototypes"] = summary.prototypes;
  json["fit_seconds"] = summary.fit_seconds;
}

void add_classes(Json& json, const Validation& validation) {
  const Scorecard& scores = validation.scorecard;
  const std::vector<std::string>& names = validation.decision.values;
  const double redundancy = summarise(validation.folds).redundancy;
  const auto interval = [&](double part, double whole) {
    const auto ends = interval_of(part, whole, redundancy);
    return ends ? Json{ends->first, ends->second} : Json();
  };
  Json classes = Json::array();
  Json confusion = Json::array();
  const auto add_cell = [&](Code actual, Code predicted, double rows) {
    Json& cell = confusion.emplace_back(object(3));
    cell["actual"] = names[actual];
    cell["predicted"] = names[predicted];
    cell["rows"] = amount(rows);
  };
  for (Code decision = 0; decision < names.size(); ++decision) {
    const ClassScore& score = scores.classes()[decision];
    Json& entry = classes.emplace_back(object(8));
    entry["class"] = names[decision];
    entry["actual"] = amount(score.actual);
    entry["predicted"] = amount(score.predicted);
    entry["right"] = amount(score.right);
    entry["recall"] = nullable(score.recall());
    entry["precision"] = nullable(score.precision());
    entry["recall_interval"] = interval(score.right, score.actual);
    entry["precision_interval"] = interval(score.right, score.predicted);
    if (score.right > 0) add_cell(decision, decision, score.right);
  }
  for (const Confusion& cell : scores.confusions()) {
    add_cell(cell.actual, cell.predicted, cell.rows);
  }
  json["classes"] = std::move(classes);
  json["confusion"] = std::move(confusion);
}

Json calibration_json(const Scorecard::Bins& bins) {
  Json list = Json::array();
  for (const ConfidenceBin& bin : bins) {
    Json& json = list.emplace_back(object(3));
    json["rows"] = amount(bin.rows);
    json["confidence"] = bin.rows == 0 ? Json() : Json(bin.mean_confidence());
    json["accuracy"] = nullable(rate(bin.right, bin.rows));
  }
  return list;
}

Json fold_json(const FoldResult& fold) {
  Json json = object(21);
  json["split"] = fold.split;
  json["repeat"] = fold.repeat;
  json["fold"] = fold.fold;
  json["train_rows"] = amount(fold.train_rows);
  json["test_rows"] = amount(fold.test_rows);
  json["errors"] = amount(fold.errors);
  json["rules"] = fold.size.rules;
  json["conditions"] = fold.size.conditions;
  json["values"] = fold.size.values;
  json["prototypes"] = fold.size.prototypes;
  json["fit_seconds"] = fold.fit_seconds;
  json["design_effect"] = fold.design_effect;
  add_figures(json, fold.figures);
  return json;
}

Json protocol_json(const Validation& validation) {
  const Protocol& protocol = validation.protocol;
  const bool drawn = protocol.method == Method::kfold || protocol.method == Method::holdout;
  Json json = object(7);
  json["method"] = method_name(protocol.method);
  json["folds"] = validation.folds.front().fold_count;
  json["repeats"] = protocol.repeats;
  json["stratified"] = drawn ? Json(protocol.stratified) : Json();
  json["seed"] = protocol.seed;
  json["group"] = nullable(validation.group);
  json["time"] = nullable(validation.time);
  return json;
}

Json table_json(const ValidatedTable& table, const std::string& label) {
  const Validation& validation = table.validation;
  const Scorecard& scores = validation.scorecard;
  Json json = object(40);
  json["table"] = table.name;
  json["label"] = label;
  json["rows"] = validation.rows;
  json["attributes"] = validation.attributes;
  json["decision"] = validation.decision.name;
  json["row_weights"] = nullable(validation.row_weights);
  json["protocol"] = protocol_json(validation);
  add_summary(json, summarise(validation.folds));
  json["majority_class"] = validation.decision.values[scores.majority_class()];
  json["majority_error_rate"] = scores.majority_error_rate();
  json["positive"] =
      scores.positive() ? Json(validation.decision.values[*scores.positive()]) : Json();
  add_figures(json, scores.figures());
  json["thresholds"] = points_json(validation.thresholds);
  json["calibration"] = calibration_json(scores.bins());
  add_classes(json, validation);
  Json& folds = json["folds"];
  for (const FoldResult& fold : validation.folds) folds.push_back(fold_json(fold));
  return json;
}

Json pair_json(const Comparison& comparison, RunPair runs, double difference) {
  Json json = object(10);
  json["first"] = comparison.runs[runs.first];
  json["second"] = comparison.runs[runs.second];
  json["difference"] = difference;
  return json;
}

Json table_json(const TableComparison& table, const Comparison& comparison) {
  Json json = object(3);
  json["table"] = table.table;
  for (std::size_t run = 0; run < table.summaries.size(); ++run) {
    Json& summary = json["runs"].emplace_back(object(16));
    summary["label"] = comparison.runs[run];
    summary["folds"] = table.summaries[run].folds;
    summary["absent_folds"] = table.summaries[run].absent_folds;
    add_summary(summary, table.summaries[run]);
    summary["mean"] = table.figures[run].mean;
    summary["deviation"] = nullable(table.figures[run].deviation);
    summary["rank"] = table.ranks[run];
  }
  Json& tests = json["t_tests"] = Json::array();
  for (const auto& [runs, difference, test, adjusted_p] : table.pairs) {
    Json& entry = tests.emplace_back(pair_json(comparison, runs, difference));
    entry["interval"] = test ? Json{test->low, test->high} : Json();
    entry["t"] = test ? Json(test->t) : Json();
    entry["degrees_of_freedom"] = test ? Json(test->degrees_of_freedom) : Json();
    entry["p"] = test ? Json(test->p) : Json();
    entry["holm_p"] = test ? Json(adjusted_p) : Json();
  }
  return json;
}

Json cluster_json(const Table& table, const Cluster& cluster, std::size_t number) {
  const std::vector<std::string>& names = table.schema().decision.values;
  Json classes = Json::object();
  for (const Code code : classes_in(cluster)) {
    classes[names[code]] = cluster.class_sizes[code];
  }
  return {{"cluster", number},
          {"size", cluster.size},
          {"representative", table.row_number(cluster.representative)},
          {"majority", names[cluster.majority]},
          {"purity", purity(cluster)},
          {"classes", std::move(classes)}};
}

Json rules_json(const std::vector<ClusterRule>& rules) {
  Json list = Json::array();
  for (const ClusterRule& rule : rules) {
    list.push_back({{"conditions", rule.conditions},
                    {"right", rule.coverage.right},
                    {"matched", rule.coverage.matched}});
  }
  return list;
}

}  // namespace

std::string validation_json(const ValidationReport& report) {
  Json tables;
  for (const ValidatedTable& table : report.tables) {
    tables.push_back(table_json(table, report.label));
  }
  return json_text(tables.size() == 1 ? tables.front() : tables);
}

std::string comparison_json(const Comparison& comparison) {
  Json json = object(5);
  json["metric"] = name_of(comparison.figure).option;
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    Json& entry = json["runs"].emplace_back();
    entry["label"] = comparison.runs[run];
    entry["mean_error_rate"] = comparison.mean_error_rates[run];
    entry["mean"] = comparison.mean_figures[run];
    entry["average_rank"] = comparison.mean_ranks[run];
  }
  for (const TableComparison& table : comparison.tables) {
    json["tables"].push_back(table_json(table, comparison));
  }
  Json& tests = json["signed_rank_tests"] = Json::array();
  for (const OverallComparison& pair : comparison.overall) {
    Json& entry = tests.emplace_back(pair_json(comparison, pair.runs, pair.difference));
    entry["wins"] = pair.wins;
    entry["ties"] = pair.ties;
    entry["losses"] = pair.losses;
    entry["statistic"] = pair.test.statistic;
    entry["exact"] = pair.test.exact;
    entry["p"] = pair.test.p;
    entry["holm_p"] = pair.adjusted_p;
    entry["least_tables"] = least_differences(comparison.overall.size());
  }
  const std::optional<FriedmanTest>& test = comparison.friedman;
  json["friedman"] = test ? Json{{"chi_squared", test->chi_squared},
                                 {"degrees_of_freedom", test->degrees_of_freedom},
                                 {"p", test->p},
                                 {"least_tables", test->least_tables}}
                          : Json();
  return json_text(json);
}

std::string clustering_json(const Table& table, const Clustering& clustering,
                            const ClusterRules& rules) {
  Json clusters = Json::array();
  for (std::size_t i = 0; i < clustering.clusters.size(); ++i) {
    clusters.push_back(cluster_json(table, clustering.clusters[i], i + 1));
    if (!rules.empty()) clusters.back()["rules"] = rules_json(rules[i]);
  }
  const std::optional<std::size_t> sample = clustering.sampled_candidates;
  const Json report = {{"algorithm", algorithm_name(clustering.algorithm)},
                       {"rows", table.row_count()},
                       {"classes", clustering.classes},
                       {"k", clustering.clusters.size()},
                       {"beta", clustering.beta},
                       {"q", clustering.q},
                       {"impurity", clustering.impurity},
                       {"penalty", clustering.penalty},
                       {"sampled_candidates", sample ? Json(*sample) : Json()},
                       {"clusters", std::move(clusters)}};
  return json_text(report);
}

}  // namespace aq
