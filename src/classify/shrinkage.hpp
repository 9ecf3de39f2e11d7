#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "classify/neighbour_vote.hpp"

namespace aq {

/// Turns shares of the votes into probabilities: one neighbour always votes unanimously, yet is
/// often wrong. Shares shrink towards the classes' priors by as much as fits the leave-one-out
/// trials best, in least squares.
class Shrinkage {
 public:
  using Ballots = std::span<const NeighbourVote::Ballot>;

  Shrinkage(const Table& table, RowSpan rows, std::size_t trials) : trials_(trials) {
    for (const std::size_t size : table.class_sizes(rows)) {
      priors_.push_back(static_cast<double>(size) / static_cast<double>(rows.size()));
      prior_square_ += priors_.back() * priors_.back();
    }
  }

  /// Different trials may be set from several threads at once.
  void set_trial(std::size_t trial, Ballots ballots, Code actual) {
    const double total = votes_in(ballots);
    Trial sums{prior_square_ - priors_[actual], prior_square_};
    for (const NeighbourVote::Ballot& ballot : ballots) {
      const double share = ballot.votes / total;
      sums.earned += share * ((ballot.decision == actual ? 1 : 0) - priors_[ballot.decision]);
      sums.claimed += share * (share - 2 * priors_[ballot.decision]);
    }
    trials_[trial] = sums;
  }

  /// Once every trial is set.
  void fit() {
    Trial all;
    for (const Trial& trial : trials_)
      all = {all.earned + trial.earned, all.claimed + trial.claimed};
    if (all.claimed <= 0) return;
    // Laplace's rule: no run of right answers makes the next one certain.
    const auto count = static_cast<double>(trials_.size());
    slope_ = std::clamp(all.earned / all.claimed, 0.0, 1.0) * count / (count + 2);
  }

  /// Sets one case's bare shares, which must start at 0.
  static void set_shares(Ballots ballots, std::span<double> shares) {
    const double total = votes_in(ballots);
    for (const NeighbourVote::Ballot& ballot : ballots)
      shares[ballot.decision] = ballot.votes / total;
  }

  /// Shrinks the confidences, and the probabilities if there are any.
  void apply(Estimates& estimates) const {
    for (std::size_t row = 0; row < estimates.predictions.size(); ++row) {
      Prediction& prediction = estimates.predictions[row];
      prediction.confidence = shrunk(prediction.confidence, prediction.decision);
      const std::span<double> shares = estimates.of(row);
      for (Code code = 0; code < shares.size(); ++code) shares[code] = shrunk(shares[code], code);
    }
  }

 private:
  /// With s the shares, p the priors and y the truth: (s - p).(y - p) and (s - p).(s - p).
  struct Trial {
    double earned = 0;
    double claimed = 0;
  };

  static double votes_in(Ballots ballots) {
    double total = 0;
    for (const NeighbourVote::Ballot& ballot : ballots) total += ballot.votes;
    return total;
  }
  double shrunk(double share, Code code) const {
    return priors_[code] + (share - priors_[code]) * slope_;
  }

  std::vector<double> priors_;
  double prior_square_ = 0;
  std::vector<Trial> trials_;
  double slope_ = 1;
};

}  // namespace aq
