#pragma once

#include <memory>
#include <span>
#include <vector>

#include "aq/classify/classifier.hpp"

namespace aq {

/// Naive Bayes: normal densities for numbers and dates, Laplace-smoothed frequencies for nominal
/// and ordinal values. Missing cells and unseen values are left out. A tie goes to the larger
/// class, then to the one met first. A row of weight 3 counts as three rows.
///
/// For a decomposed table, `class_of` gives each subclass's class. The classifier then adds up the
/// probabilities of a class's subclasses, and predicts the original classes.
std::unique_ptr<Classifier> fit_bayes(const Table& table, RowSpan rows,
                                      std::span<const Code> class_of = {});

/// For each of at least two `rows`, what fit_bayes on the others predicts, without those fits.
std::vector<Prediction> bayes_leave_one_out(const Table& table, RowSpan rows);

/// The same with probabilities.
Estimates bayes_leave_one_out_estimates(const Table& table, RowSpan rows);

}  // namespace aq
