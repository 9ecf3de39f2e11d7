#include <algorithm>
#include <ranges>
#include <set>

#include "aq/core/format.hpp"
#include "export/sql/model.hpp"

namespace aq::sql {
namespace {

bool every_match_shows(const Model& model, const Votes& votes) {
  return model.rules.voting.scheme != Scheme::odds &&
         std::ranges::all_of(votes.rules, [](const RuleVote& vote) { return vote.complete > 0; });
}

}  // namespace

Expressions class_columns(const Model& model, std::string_view stem) {
  constexpr std::size_t longest_name = 30;
  const std::vector<std::string>& classes = model.rules.schema.decision.values;
  std::set<std::string> distinct;
  const bool are_fit = std::ranges::all_of(classes, [&](const std::string& name) {
    return is_plain_name(name) && name.size() <= longest_name &&
           distinct.insert(ascii_lower(name)).second;
  });
  Expressions names;
  for (const auto& [code, name] : std::views::enumerate(classes)) {
    names.push_back(aq::format("{}_of_{}", stem, are_fit ? name : std::to_string(code + 1)));
  }
  return names;
}

Standings rank(const Model& model, Query& query, std::string_view comment, std::string_view tag,
               const Expressions& supports) {
  Standings standings{class_columns(model, tag)};
  const std::vector<Code> order = tie_order(model.rules);
  std::size_t round = 0;
  // Past the limit on columns, each run of classes meets the leader of the runs before it.
  for (const auto run : order | std::views::chunk(most_class_columns)) {
    Definitions columns;
    Expressions rivals;
    std::string choices;
    if (round > 0) {
      rivals.push_back(standings.best);
      choices = aq::format("\n  WHEN {} THEN {}", standings.best, standings.leader);
    }
    for (const Code code : run) {
      columns.push_back({standings.supports[code], supports[code]});
      rivals.push_back(standings.supports[code]);
      choices += aq::format("\n  WHEN {} THEN {}", rivals.back(), model.class_text(code));
    }
    const std::string suffix = round++ == 0 ? "" : aq::format("_{}", round);
    standings.best = aq::format("{}_best{}", tag, suffix);
    standings.leader = aq::format("{}_leader{}", tag, suffix);
    query.step(comment, columns);
    query.step("The most that any class has", {{standings.best, model.syntax.greatest(rivals)}});
    query.step("The class that has it; in a tie, the larger one",
               {{standings.leader, aq::format("CASE {}{}\nEND", standings.best, choices)}});
    if (order.size() > most_class_columns) query.drop(rivals);
  }
  return standings;
}

Count count_votes(const Model& model, Query& query, bool with_costs, bool must_tell_matched) {
  const RuleSet& rules = model.rules;
  const Votes votes = with_costs ? rule_votes(rules) : plain_votes(rules);
  const std::string_view tag = with_costs ? "_costed" : "";
  const bool by_odds = rules.voting.scheme == Scheme::odds;
  Count count;
  count.complete =
      rank(model, query,
           by_odds ? "Each class's log-odds: its base and its matching rules' weights"
                   : "Each class's support from the rules that match completely",
           aq::format("{}_{}", tag, by_odds ? "odds" : "support"), complete_supports(model, votes));
  if (every_match_shows(model, votes)) {
    count.matched = count.complete.best + " > 0";
  } else if (must_tell_matched || !by_odds) {
    Expressions matches;
    for (std::size_t i = 0; i < rules.rules.size(); ++i) matches.push_back(model.tests.all_hold(i));
    if (matches.empty()) matches.emplace_back("1 = 0");
    count.matched = aq::format("{}_matched", tag);
    query.step("Whether any rule matches",
               {{count.matched, indented("COALESCE(" + chained(matches, "\nOR ") + ", 1 = 0)")}});
  }
  if (!has_partial_matching(rules.voting)) return count;
  Expressions supports = partial_supports(model, votes, with_costs);
  for (std::string& support : supports) {
    support = aq::format("CASE WHEN NOT {} THEN\n  {}\nEND", count.matched, support);
  }
  count.partial = rank(model, query, "Failing those, its support from the rules that match in part",
                       aq::format("{}_partial", tag), supports);
  return count;
}

std::string decision(const Model& model, const Count& count) {
  if (count.matched.empty()) return count.complete.leader;
  const Standings& partial = count.partial;
  return aq::format(
      "CASE WHEN {} THEN {}{} ELSE {} END", count.matched, count.complete.leader,
      partial.best.empty() ? "" : aq::format(" WHEN {} > 0 THEN {}", partial.best, partial.leader),
      model.class_text(model.rules.otherwise));
}

std::string by_first_match(const Model& model, const Expressions& outcomes,
                           const std::string& otherwise) {
  if (outcomes.empty()) return otherwise;
  std::string list = "CASE";
  for (const auto& [rule, outcome] : std::views::enumerate(outcomes)) {
    list += aq::format("\n  WHEN {} THEN {} /* {} */", model.tests.all_hold(rule), outcome,
                       model.rules.label(rule));
  }
  return aq::format("{}\n  ELSE {}\nEND", list, otherwise);
}

std::string by_rule(const std::string& first, const Expressions& outcomes,
                    const std::string& otherwise) {
  std::string choices;
  for (const auto& [rule, outcome] : std::views::enumerate(outcomes)) {
    choices += aq::format("\n  WHEN {} THEN {}", rule + 1, outcome);
  }
  return choices.empty() ? otherwise
                         : aq::format("CASE {}{}\n  ELSE {}\nEND", first, choices, otherwise);
}

}  // namespace aq::sql
