#pragma once

#include <span>
#include <string>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/table/schema.hpp"

namespace aq {

/// Weights by attribute name: a CSV file with the columns `attribute` and `weight`.
class WeightsFile {
 public:
  /// `-` is standard input. Each weight is a number, 0 or more.
  explicit WeightsFile(const std::string& path);

  /// The weight of each of the schema's attributes: 1, with a note, for those not listed. Names are
  /// matched as column names are. One that fits no attribute is an error while any is unlisted,
  /// since it may be that one misspelt.
  std::vector<double> weights_for(const Schema& schema, const Monitor& monitor = {}) const;

 private:
  std::string name_;
  std::vector<std::string> attributes_;
  std::vector<double> weights_;
};

/// The file for `weights`, which read back exactly.
std::string weights_file_text(const Schema& schema, std::span<const double> weights);

}  // namespace aq
