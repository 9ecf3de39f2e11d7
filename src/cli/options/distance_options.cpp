#include "cli/options/distance_options.hpp"

namespace aq::cli {

void DistanceArguments::define(Options& options) {
  options.choice("--distance", "NORM", norm_,
                 Choices<Norm>{{"manhattan", Norm::manhattan}, {"euclidean", Norm::euclidean}},
                 "How the attributes' differences add up");
  options.choice("--scale", "SPREAD", scaling_,
                 Choices<Scaling>{{"range", Scaling::range}, {"deviation", Scaling::deviation}},
                 "Divide a number's differences by its range, or by its standard deviation");
  options.value("--weights", "FILE", path_, "Weights of the attributes, as aq weights writes them")
      .input()
      .defaults_to("all equal");
}

DistanceOptions DistanceArguments::resolve(const Schema& schema, const Monitor& monitor) {
  if (!path_) return {.norm = norm_, .scaling = scaling_};
  if (!file_) file_.emplace(*path_);
  return {norm_, file_->weights_for(schema, monitor), scaling_};
}

Choices<WeightSearch> weight_searches() {
  return {{"inside-outside", WeightSearch::inside_outside},
          {"hill-climbing", WeightSearch::hill_climbing},
          {"random", WeightSearch::random}};
}

void define_weight_learning(Options& options, WeightOptions& learning) {
  options.choice(
      "--evaluator", "NAME", learning.evaluator,
      Choices<Evaluator>{
          {"1nn", Evaluator::knn}, {"purity", Evaluator::purity}, {"q", Evaluator::q}},
      "What scores weights: leave-one-out 1-NN, k-means purity or supervised clustering's q");
  options.value("--rounds", "N", learning.rounds, "Sets of weights to try")
      .at_least(1)
      .at_most(1e5)
      .defaults_to("32 for inside-outside, else 64");
  options
      .value("--evaluator-rows", "N", learning.sample,
             "The most rows that the 1-NN evaluator classifies, each against all the others")
      .at_least(1)
      .only("with --evaluator 1nn", [&] { return learning.evaluator == Evaluator::knn; })
      .defaults_to("2000, fewer with over 200 attributes");

  const auto inside_outside = [&] { return learning.search == WeightSearch::inside_outside; };
  options.only({"for the inside-outside search", inside_outside}, [&] {
    options.choice("--update", "FORM", learning.update,
                   Choices<WeightUpdate>{{"multiplicative", WeightUpdate::multiplicative},
                                         {"additive", WeightUpdate::additive}},
                   "Whether a step multiplies each weight by 1 + a(s-m), or adds a(s-m)");
    options.value("--update-rate", "A", learning.rate, "The a of that step")
        .above(0)
        .at_most(1e6)
        .defaults_to("set from the first round");
    options
        .value("--update-limit", "B", learning.limit,
               "The most that one cluster changes a weight, as a share")
        .above(0)
        .at_most(0.99)
        .only("with --update multiplicative",
              [&] { return learning.update == WeightUpdate::multiplicative; });
  });
  options
      .value("--climb-step", "S", learning.step,
             "The most that a round of hill climbing changes a weight, as a share")
      .above(0)
      .at_most(0.99)
      .only("for the hill-climbing search",
            [&] { return learning.search == WeightSearch::hill_climbing; });
}

}  // namespace aq::cli
