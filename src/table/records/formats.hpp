#pragma once

#include <memory>
#include <string_view>

#include "table/records/records.hpp"

namespace aq {

/// Whether a file that starts with `text` is in that format.
bool starts_like_arff(std::string_view text);
bool starts_like_lers(std::string_view text);

std::unique_ptr<RecordReader> open_arff(Lines lines);
std::unique_ptr<RecordReader> open_lers(Lines lines);
std::unique_ptr<RecordReader> open_csv(Lines lines, const ReadOptions& options,
                                       const Monitor& monitor,
                                       const std::vector<std::string>& expected);

}  // namespace aq
