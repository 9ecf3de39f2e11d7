#include "aq/report/cluster_rules.hpp"

#include <algorithm>
#include <atomic>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/induce/induce.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {
namespace {

/// The rules that conclude the class of this name, strongest first.
std::vector<ClusterRule> rules_for(const RuleSet& rules, const std::string& name) {
  std::vector<ClusterRule> found;
  for (const Rule& rule : rules.rules) {
    if (rules.schema.decision.values[rule.decision] != name) continue;
    found.push_back({conditions_text(rules.schema, rule.conditions), rule.coverage});
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const ClusterRule& rule) { return rule.coverage.right; });
  return found;
}

}  // namespace

ClusterRules describe_clusters(const Table& table, const Clustering& clustering, std::uint64_t seed,
                               const Monitor& monitor) {
  const std::size_t count = clustering.clusters.size();
  if (count == 1) return {{{"TRUE", {table.row_count(), table.row_count()}}}};
  Attribute decision{table.schema().decision.name, Type::nominal, {}};
  for (std::size_t i = 1; i <= count; ++i) decision.values.push_back(format("{}", i));
  const Table labelled = table.relabelled(decision, clustering.cluster_of);
  const RowList rows = table.all_rows();
  const RuleSet together = induce_rules(labelled, rows, {.mode = Mode::compact, .seed = seed},
                                        {.on_progress = monitor.on_progress});

  ClusterRules described(count);
  std::atomic<std::size_t> done = 0;
  parallel_for(count, [&](std::size_t i) {
    const std::string& name = decision.values[i];
    described[i] = rules_for(together, name);
    if (described[i].empty()) {
      // The default class needs no rule, and a small one may not be worth any: ask for its own.
      const InduceOptions alone{
          .mode = Mode::compact, .max_rules = 2, .target = name, .balance = true, .seed = seed};
      described[i] = rules_for(induce_rules(labelled, rows, alone), name);
    }
    monitor.progress("describing clusters", ++done, count);
  });
  return described;
}

}  // namespace aq
