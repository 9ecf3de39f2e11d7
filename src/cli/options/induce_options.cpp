#include "cli/options/induce_options.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "cli/options/conflict_options.hpp"

namespace aq::cli {
namespace {

void define_cover(Options& options, InduceOptions& induce) {
  options.choice<Negation>("--negation", "WHEN", induce.negation,
                           {negation_names.begin(), negation_names.end()},
                           "State nominal conditions in the shorter form, negated, or positive");
  options.only({"with --mode exact", [&induce] { return induce.mode == Mode::exact; }}, [&] {
    define_conflicts(options, induce);
    options.value("--truncate", "N", induce.truncate,
                  "Drop, weakest first, the rules that alone cover at most N cases, as AQ15 does");
  });
}

void define_search(Options& options, InduceOptions& induce) {
  options
      .value("--maxstar", "N", induce.maxstar,
             "The most complexes that a star keeps, or in a weighted mode the first conditions "
             "that a search tries; 0 is unlimited")
      .defaults_to("10 for the textbook's star, else 1");
  options
      .choice<StarMethod>("--star", "METHOD", induce.star,
                          {{"textbook", StarMethod::textbook}, {"beam", StarMethod::beam}},
                          "The published star to the letter, or a faster search")
      .defaults_to("textbook with --maxstar or on up to 50 rows, else beam")
      .only("with --mode exact", [&induce] { return induce.mode == Mode::exact; });
}

void define_weighted(Options& options, InduceOptions& induce) {
  const auto is_weighted = [&induce] { return induce.mode != Mode::exact; };
  options.only({"with --mode compact, scorecard or ensemble", is_weighted}, [&] {
    options.value("--max-rules", "N", induce.max_rules, "Make at most N rules")
        .defaults_to("10 for a scorecard, else no limit")
        .at_least(1);
    options
        .value("--min-strength", "N", induce.min_strength,
               "Make only rules that are right on at least N rows")
        .at_least(1);
    options.value("--increasing", "COLUMNS", induce.increasing,
                  "Let the positive class's probability only rise with these columns");
    options.value("--decreasing", "COLUMNS", induce.decreasing, "Let it only fall with these");
  });
  options.value("--max-conditions", "N", induce.max_conditions, "Give a rule at most N conditions")
      .at_least(1)
      .only("with --mode compact or ensemble",
            [&induce] { return induce.mode == Mode::compact || induce.mode == Mode::ensemble; });
  options
      .value("--simplicity", "X", induce.simplicity,
             "Trade accuracy for size: 3 gives fewer rules, 0.5 more")
      .at_least(0.01)
      .at_most(1000)
      .only("with --mode compact", [&induce] { return induce.mode == Mode::compact; });
  options.value("--covers", "N", induce.covers, "The runs of boosting that are averaged")
      .defaults_to("5, and fewer on a large table")
      .at_least(1)
      .at_most(10'000)
      .only("with --mode ensemble", [&induce] { return induce.mode == Mode::ensemble; });
}

void define_costs(Options& options, InduceOptions& induce) {
  options.flag("--balance", induce.balance, "Make missing a class cost the more, the rarer it is");
  const auto store_cost = [&induce](const Option& option, const std::string& text) {
    const std::size_t sign = text.rfind('=');
    if (sign == std::string::npos) {
      throw OptionError("--cost", aq::format("must be CLASS=N, not {}", cited(text)));
    }
    const std::string name = text.substr(0, sign);
    if (std::ranges::any_of(induce.costs, [&](const auto& cost) { return cost.first == name; })) {
      throw OptionError("--cost", aq::format("names {} twice: keep one", cited(name)));
    }
    induce.costs.emplace_back(name, option.number(text.substr(sign + 1)));
  };
  options
      .custom("--cost", "CLASS=N", "Missing a row of CLASS costs N; missing any other costs 1",
              store_cost)
      .at_least(1e-6)
      .at_most(1e6)
      .repeated();
}

}  // namespace

void InduceArguments::define(Options& options, const Need& learns_rules) {
  const auto has_rules = [learns_rules] { return learns_rules.unmet() == nullptr; };
  const auto is_aq = [this, has_rules] {
    return has_rules() && induce_.learner == RuleLearner::aq;
  };
  options.section("Learning rules");
  options
      .choice<Mode>("--mode", "MODE", induce_.mode,
                    {{"exact", Mode::exact},
                     {"compact", Mode::compact},
                     {"scorecard", Mode::scorecard},
                     {"ensemble", Mode::ensemble}},
                    "Cover the table exactly; or weigh rules that tolerate noise: a few, a card of "
                    "whole points, or many")
      // LEM2's covers are exact, so it may be told so.
      .only("with --learner aq",
            [=, this] { return induce_.mode == Mode::exact ? has_rules() : is_aq(); });
  options.only({"with --learner aq", is_aq}, [&] {
    define_search(options, induce_);
    define_weighted(options, induce_);
  });
  options.value("--target", "CLASS", induce_.target, "Tell this class from all the others");
  options.value("--positive", "CLASS", induce_.positive, "The class of interest")
      .defaults_to("the target, else the rarer of two");
  options
      .value("--recall", "R", induce_.recall,
             "Set the decision threshold to find this share of the positive class")
      .above(0)
      .at_most(1)
      .only("without --cost and --balance",
            [this] { return induce_.costs.empty() && !induce_.balance; });
  options.only(learns_rules, [&] {
    define_cover(options, induce_);
    define_costs(options, induce_);
    voting_.define(options);
  });
}

InduceOptions InduceArguments::resolve() const {
  InduceOptions induce = induce_;
  if (voting_.given()) induce.voting = voting_.over(default_voting(induce));
  return induce;
}

}  // namespace aq::cli
