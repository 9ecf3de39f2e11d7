#include "aq/report/clustering_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "aq/core/format.hpp"
#include "aq/report/text_table.hpp"
#include "aq/table/csv_writer.hpp"

namespace aq {
namespace {

using Json = nlohmann::ordered_json;

const std::string& class_name(const Table& table, Code code) {
  return table.schema().decision.values[code];
}

/// The classes that a cluster has: its majority, then the others, commonest first.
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

std::string classes_text(const Table& table, const Cluster& cluster) {
  constexpr std::size_t most_listed = 6;
  const std::vector<Code> codes = classes_in(cluster);
  std::vector<std::string> parts;
  for (const Code code : std::span(codes).first(std::min(codes.size(), most_listed))) {
    parts.push_back(format("{} ({})", class_name(table, code), cluster.class_sizes[code]));
  }
  if (codes.size() > most_listed) parts.push_back(format("{} more", codes.size() - most_listed));
  return joined(parts, ", ");
}

std::string headline(const Table& table, const Clustering& clustering) {
  std::size_t minority = 0;
  for (const Cluster& cluster : clustering.clusters) {
    minority += cluster.size - cluster.class_sizes[cluster.majority];
  }
  return format(
      "{}: {} of {} in {}\n"
      "q         {:.4f}  (impurity + beta {} x penalty {:.4f})\n"
      "impurity  {:.4f}  ({} not in their cluster's majority class)\n\n",
      algorithm_name(clustering.algorithm), counted(clustering.clusters.size(), "cluster"),
      counted(table.row_count(), "row"), counted(clustering.classes, "class", "classes"),
      clustering.q, clustering.beta, clustering.penalty, clustering.impurity,
      counted(minority, "row"));
}

std::string rules_text(const Table& table, const Clustering& clustering,
                       const ClusterRules& rules) {
  std::string text = "\nRules, with [rows of the cluster of rows matched]:\n";
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const Cluster& cluster = clustering.clusters[i];
    text += format("\ncluster {}: {}, {:.0f}% {}\n", i + 1, counted(cluster.size, "row"),
                   100 * purity(cluster), printable(class_name(table, cluster.majority)));
    for (const ClusterRule& rule : rules[i]) {
      text += format("  IF {} THEN cluster = {}  [{} of {}]\n", rule.conditions, i + 1,
                     rule.coverage.right, rule.coverage.matched);
    }
    if (rules[i].empty()) text += "  no short rule sets it apart\n";
  }
  return text;
}

Json cluster_json(const Table& table, const Cluster& cluster, std::size_t number) {
  Json classes = Json::object();
  for (const Code code : classes_in(cluster)) {
    classes[class_name(table, code)] = cluster.class_sizes[code];
  }
  return {{"cluster", number},
          {"size", cluster.size},
          {"representative", table.row_number(cluster.representative)},
          {"majority", class_name(table, cluster.majority)},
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

std::string clustering_text(const Table& table, const Clustering& clustering,
                            const ClusterRules& rules) {
  TextRows lines = {{"cluster", "size", "purity", "representative", "classes"}};
  for (const Cluster& cluster : clustering.clusters) {
    lines.push_back(
        {format("{}", lines.size()), format("{}", cluster.size), format("{:.3f}", purity(cluster)),
         format("row {}", table.row_number(cluster.representative)), classes_text(table, cluster)});
  }
  return headline(table, clustering) + text_table(lines, "rrrrl") +
         (rules.empty() ? "" : rules_text(table, clustering, rules));
}

std::string clustering_csv(const Table& table, const Clustering& clustering) {
  std::vector<std::string> endings;
  for (const Cluster& cluster : clustering.clusters) {
    std::string ending =
        format(",{},{},", endings.size() + 1, table.row_number(cluster.representative));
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
  return report.dump(2, ' ', true) + '\n';
}

}  // namespace aq
