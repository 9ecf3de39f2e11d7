#pragma once

#include <array>
#include <cstddef>

// All that is left to taste in the weighted modes. Prices and evidence are in deviance, where
// chance alone gains about 1 for each thing tried. "Unexplained" is the deviance that is left over
// that of the bases alone: near 1 on a noisy table and near 0 on a clean one.

namespace aq::weighted::settings {

// Row weights.

/// Whole weights with at most this mean are counts. No table counts more than `most_counted` rows.
inline constexpr double small_count = 5;
inline constexpr double most_counted = 1e10;

// Bins and conditions.

/// An ordered attribute starts with this many bins of equal size.
inline constexpr std::size_t bins = 32;
/// What a change in the mix of classes must show, beyond the best of chance, to split a bin.
inline constexpr float change_point_evidence = 12;
/// A value's errors are ranked as if it had this much more of the usual ones.
inline constexpr float value_smoothing = 2;
/// A table is never taken to be cleaner than this.
inline constexpr double least_unexplained = 0.02;

// The search for one rule.

/// It sees this many cases, or this share of them if that is more.
inline constexpr double search_cases = 3000;
inline constexpr double search_share = 0.12;
/// And this many for each value of a nominal attribute, since a list is chosen value by value.
inline constexpr double cases_a_value = 20;
/// Cases with less error than this are sampled even in a small table.
inline constexpr double certain_error = 0.15;
inline constexpr float search_smoothing = 2;
inline constexpr std::size_t most_terms = 10;
/// What a threshold inside a bin must gain over one between bins.
inline constexpr float sharpening_evidence = 4;

// The probe for attributes that tell nothing one by one.

/// It runs when the search has failed with more than this unexplained.
inline constexpr double probe_unexplained = 0.5;
inline constexpr std::size_t probe_tries = 3;
inline constexpr double probe_sample = 8000;
inline constexpr std::size_t probe_depth = 8;
/// It splits no fewer cases than this.
inline constexpr std::size_t probe_cases = 40;
/// It tries very many rules, so each of their terms must show this much.
inline constexpr float probe_evidence = 12;

// Compact sets and scorecards.

/// The price of a condition against chance, on 1,000 rows. It follows the rows to the power
/// `chance_growth`, up to `chance_rows`, since small tables can afford no strict test.
inline constexpr double chance_price = 2.9;
inline constexpr double chance_growth = 0.3;
inline constexpr double chance_rows = 5000;
/// With more attributes than this, most must be idle, and the price rises with their logarithm.
inline constexpr double many_attributes = 64;
/// In chance prices, what a further attribute in a rule costs more than the first: with all
/// unexplained, and with none. Between them it goes by the square.
inline constexpr double noisy_interaction = 4;
inline constexpr double clean_interaction = -0.3;
/// The price of reading a condition is this x the deviance of the bases x unexplained x explained,
/// over the set's size. That is `least_size` more than its conditions, up to `most_size` a concept.
/// more.
inline constexpr double reading_price = 0.12;
inline constexpr double least_size = 10;
inline constexpr double most_size = 30;
/// What doubling a list of values costs, in conditions.
inline constexpr float doubling_price = 0.5;
/// The ridge with all unexplained. Clean tables need large weights.
inline constexpr double compact_ridge = 2.5;
/// A concept is finished after this many searches that gave no rule.
inline constexpr std::size_t compact_patience = 2;
/// The search underrates a rule that overlaps others, so one is fitted that gains this share of its
/// price there.
inline constexpr float hopeful_share = 0.5;
/// The profit of a conjunction that lowers the risk counts this much in the choice between rules.
/// Many are only the causes of risk turned inside out, and hide them.
inline constexpr float protective_share = 0.6F;
/// Two rules whose cases have this correlation, of either sign, say the same.
inline constexpr double repeat_correlation = 0.9;
/// Weights are fitted until less than this share of a condition's price is left to gain.
inline constexpr double fit_tolerance = 0.05;
/// What a rounder threshold may cost, unless a whole condition costs less.
inline constexpr double rounding_allowance = 3;
inline constexpr std::size_t scorecard_lines = 10;
/// Its lines are there to be used.
inline constexpr double scorecard_simplicity = 0.5;
inline constexpr int most_points = 5;

// Rules that vote by their counts.

/// What a term must gain to be added to a compact rule.
inline constexpr float verdict_price = 6;
/// The same for an ensemble's rule, times the dispersion: Akaike's price of a parameter.
inline constexpr float purity_price = 2;
/// The least precisions that are tried, each on about `verdict_cases` cases at most.
inline constexpr std::array verdict_precisions = {0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95};
inline constexpr std::size_t verdict_cases = 4000;

// Ensembles.

/// Each run holds out one of this many parts, but no more cases than `most_held_out`.
inline constexpr std::size_t parts = 5;
inline constexpr std::size_t most_held_out = 15000;
/// One run is enough for this many cases. Fewer get more runs, up to one for each part.
inline constexpr double run_cases = 150000;
inline constexpr double run_growth = 0.6;
/// The share of Newton's step that a tree takes. From `rate_cases` it grows with the fourth root of
/// the cases, as steps grow surer.
inline constexpr double rate = 0.25;
inline constexpr double rate_cases = 16000;
inline constexpr double most_rate = 0.5;
/// It also grows as less is left unexplained, by this share with nothing left, and mostly near
/// that.
inline constexpr double clean_rate = 0.6;
inline constexpr double longest_step = 4;
/// Times the dispersion of the errors.
inline constexpr float tree_ridge = 3;
/// The price of a split below the first is `least_split_price` + this x dispersion x the root of
/// unexplained.
inline constexpr float split_price = 7;
inline constexpr float least_split_price = 0.1F;
/// A node is split only if parting all its errors by sign would gain this many prices.
inline constexpr float least_prospect = 3;
/// A list pays for this share of the ways in which it could have been chosen: all that noise gains.
inline constexpr float list_price = 0.5;
/// An attribute that shows this much on its own gets a rule of its own in every round.
inline constexpr float main_evidence = 10;
/// A tree sees this share of up to `tree_cases` cases, and a slowly falling share of more.
inline constexpr double tree_share = 0.5;
inline constexpr double tree_cases = 10000;
inline constexpr double tree_thinning = 0.15;
/// A split sees this share of the attributes, but about `least_columns` at least.
inline constexpr double column_share = 0.4;
inline constexpr double least_columns = 3;
/// A tree tries this many times as many splits as have lately paid, up to `most_splits`.
inline constexpr float exploration = 2.5;
inline constexpr float most_splits = 63;
/// Boosting stops when the held-out deviance has not fallen by `least_gain` of its first value in
/// the last fifth of the rounds and `patience` more.
inline constexpr double least_gain = 0.0015;
inline constexpr std::size_t patience = 9;
inline constexpr std::size_t most_rounds = 400;
/// Held-out deviances this close are a tie, which the later round wins.
inline constexpr double held_out_tie = 2;
/// Up to this many rules are better chosen together, at this simplicity, than cut from an ensemble.
inline constexpr std::size_t few_rules = 100;
inline constexpr double few_rules_simplicity = 0.5;

/// Up to this many rows, by weight, their order plays no part.
inline constexpr std::size_t tiny_table = 100;

}  // namespace aq::weighted::settings
