#include "aq/core/format.hpp"
#include "aq/report/clustering_report.hpp"
#include "aq/report/text_table.hpp"
#include "aq/table/csv_writer.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

constexpr std::size_t most_classes_in_cluster = 6;

const std::string& class_name(const Table& table, Code code) {
  return table.schema().decision.values[code];
}

std::string headline(const Table& table, const Clustering& clustering) {
  std::size_t minority = 0;
  for (const Cluster& cluster : clustering.clusters) {
    minority += cluster.size - cluster.class_sizes[cluster.majority];
  }
  return aq::format(
      "{}: {} of {} in {}\n"
      "q         {:.4f}  (impurity + beta {} x penalty {:.4f})\n"
      "impurity  {:.4f}  ({} outside the majority classes)\n\n",
      algorithm_name(clustering.algorithm), counted(clustering.clusters.size(), "cluster"),
      counted(table.row_count(), "row"), counted(clustering.classes, "class", "classes"),
      clustering.q, clustering.beta, clustering.penalty, clustering.impurity,
      counted(minority, "row"));
}

std::string rules_text(const Table& table, const Clustering& clustering,
                       const ClusterRules& rules) {
  std::string text = "\nRules, with [rows in the cluster of rows matched]:\n";
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const Cluster& cluster = clustering.clusters[i];
    text += aq::format("\ncluster {}: {}, {:.0f}% {}\n", i + 1, counted(cluster.size, "row"),
                       100 * purity(cluster), printable(class_name(table, cluster.majority)));
    for (const ClusterRule& rule : rules[i]) {
      text += aq::format("  IF {} THEN cluster = {}  [{} of {}]\n", rule.conditions, i + 1,
                         rule.coverage.right, rule.coverage.matched);
    }
    if (rules[i].empty()) text += "  no short rule sets it apart\n";
  }
  return text;
}

}  // namespace

std::string clustering_text(const Table& table, const Clustering& clustering,
                            const ClusterRules& rules) {
  TextRows lines = {{"cluster", "size", "purity", "representative", "classes"}};
  for (const Cluster& cluster : clustering.clusters) {
    lines.push_back(
        {std::to_string(lines.size()), std::to_string(cluster.size),
         aq::format("{:.3f}", purity(cluster)),
         aq::format("row {}", table.row_number(cluster.representative)),
         first_few(class_counts(cluster, table.schema().decision), most_classes_in_cluster)});
  }
  return headline(table, clustering) + text_table(lines, "rrrrl") +
         (rules.empty() ? "" : rules_text(table, clustering, rules));
}

std::string clustering_csv(const Table& table, const Clustering& clustering) {
  std::vector<std::string> endings;
  for (const Cluster& cluster : clustering.clusters) {
    std::string ending =
        aq::format(",{},{},", endings.size() + 1, table.row_number(cluster.representative));
    append_csv_cell(ending, class_name(table, cluster.majority));
    endings.push_back(ending + '\n');
  }
  std::string text = "row,cluster,representative,majority\n";
  for (Row row = 0; row < table.row_count(); ++row) {
    text += std::to_string(table.row_number(row));
    text += endings[clustering.cluster_of[row]];
  }
  return text;
}

}  // namespace aq
