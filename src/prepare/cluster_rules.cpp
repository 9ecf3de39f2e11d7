#include "aq/prepare/cluster_rules.hpp"

#include <algorithm>
#include <string>

#include "aq/core/parallel.hpp"
#include "aq/induce/induce.hpp"
#include "aq/rules/matcher.hpp"
#include "aq/rules/rule_text.hpp"

// Weighted rules vote together, and an exact cover's are many. A description is read rule by rule,
// so here both only offer their conditions, and each cluster takes the few that best state it on
// their own. The ensemble's are broad; the cover's reach the clusters that it passes over as noise.

namespace aq {
namespace {

constexpr std::size_t most_conditions = 4;
constexpr std::size_t most_rules = 4;
/// What a condition must add to the F-measure of a description.
constexpr double condition_price = 0.015;

struct Offer {
  ClusterRule rule;
  std::size_t conditions = 0;
  RowList matched;
};

/// Offers each rule to the cluster that has most of its rows, whatever it concludes.
void add_offers(const Table& table, const Clustering& clustering, const RuleSet& rules,
                std::vector<std::vector<Offer>>& offers) {
  std::vector<RowList> matched(rules.rules.size());
  const Matcher matcher(rules, table.schema());
  Matcher::Block block(matcher);
  const RowList rows = table.all_rows();
  for (RowSpan rest = rows; !rest.empty();) {
    const std::size_t count =
        block.load(Cases(table, rest.first(std::min(RowBits::capacity, rest.size()))), 0);
    for (std::size_t i = 0; i < matched.size(); ++i) {
      block.matching(i).for_each([&](std::size_t row) { matched[i].push_back(rest[row]); });
    }
    rest = rest.subspan(count);
  }
  for (std::size_t i = 0; i < matched.size(); ++i) {
    std::vector<std::size_t> sizes(offers.size());
    for (const Row row : matched[i]) ++sizes[clustering.cluster_of[row]];
    const auto most = std::ranges::max_element(sizes);
    const std::vector<Condition>& conditions = rules.rules[i].conditions;
    offers[most - sizes.begin()].push_back({{conditions_text(rules.schema, conditions),
                                             {.right = *most, .matched = matched[i].size()}},
                                            conditions.size(),
                                            std::move(matched[i])});
  }
}

/// Takes the best offer, then others while they raise the F-measure of the rules together.
std::vector<ClusterRule> choose(const std::vector<Offer>& offers, const Clustering& clustering,
                                std::size_t cluster) {
  std::vector<ClusterRule> chosen;
  std::vector<bool> taken(clustering.cluster_of.size());
  Coverage together;
  const auto widened = [&](const Offer& offer) {
    Coverage coverage = together;
    for (const Row row : offer.matched) {
      if (taken[row]) continue;
      ++coverage.matched;
      if (clustering.cluster_of[row] == cluster) ++coverage.right;
    }
    return coverage;
  };
  const auto f_measure = [&](const Coverage& coverage) {
    return 2 * static_cast<double>(coverage.right) /
           static_cast<double>(coverage.matched + clustering.clusters[cluster].size);
  };
  const auto worth = [&](const Offer& offer) {
    return f_measure(widened(offer)) - condition_price * static_cast<double>(offer.conditions + 1);
  };

  while (chosen.size() < std::min(most_rules, offers.size())) {
    const Offer& best = *std::ranges::max_element(offers, {}, worth);
    if (!chosen.empty() && worth(best) <= f_measure(together)) break;
    chosen.push_back(best.rule);
    together = widened(best);
    for (const Row row : best.matched) taken[row] = true;
  }
  return chosen;
}

}  // namespace

ClusterRules describe_clusters(const Table& table, const Clustering& clustering, std::uint64_t seed,
                               const Monitor& monitor) {
  const std::size_t count = clustering.clusters.size();
  if (count == 1) return {{{"TRUE", {table.row_count(), table.row_count()}}}};
  Attribute decision{table.schema().decision.name, Type::nominal, {}};
  for (std::size_t i = 0; i < count; ++i) decision.values.push_back(std::to_string(i));
  const Table labelled = table.relabelled(std::move(decision), clustering.cluster_of);

  const RowList rows = table.all_rows();
  const InduceOptions ensemble{
      .mode = Mode::ensemble, .max_conditions = most_conditions, .seed = seed};
  const Monitor quiet{.on_progress = monitor.on_progress, .stop = monitor.stop};
  std::vector<std::vector<Offer>> offers(count);
  add_offers(table, clustering, induce_rules(labelled, rows, ensemble, quiet), offers);
  add_offers(table, clustering, induce_rules(labelled, rows, {.seed = seed}, quiet), offers);

  ClusterRules described(count);
  parallel_for(count, [&](std::size_t i) { described[i] = choose(offers[i], clustering, i); });
  return described;
}

}  // namespace aq
