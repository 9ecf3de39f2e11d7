#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "aq/cluster/clustering.hpp"
#include "aq/report/validation_report.hpp"

// What the text, the JSON and the pages have in common.

namespace aq {

/// The classes that a cluster has: its majority, then the others, commonest first.
std::vector<Code> classes_in(const Cluster& cluster);

/// Those classes as "name (rows)".
std::vector<std::string> class_counts(const Cluster& cluster, const Attribute& decision);

double purity(const Cluster& cluster);

/// A number of rows, or the sum of their weights: "150", "12.5".
std::string amount_text(double amount);

/// "150 rows, 4 attributes, 3 classes".
std::string shape_phrase(const Validation& validation);

/// "10-fold cross-validation, stratified, seed 1", and why if it was chosen by default.
std::string protocol_phrase(const Validation& validation);

/// "8.2 rules, 17.1 conditions", with the values that they list if those are many more, or "135.0
/// prototypes"; empty for a model with neither.
std::string size_phrase(const FoldSummary& summary);

/// With more classes, a list of confusions stands for the matrix.
inline constexpr std::size_t most_classes_in_matrix = 30;

struct MatrixHeadings {
  std::vector<std::string> rows;
  std::vector<std::string> columns;
};

/// The classes' names or, where those would make the matrix too wide, "(2) name" and "(2)".
MatrixHeadings matrix_headings(const std::vector<std::string>& names);

}  // namespace aq
