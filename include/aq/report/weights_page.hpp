#pragma once

#include <string>
#include <string_view>

#include "aq/prepare/weights.hpp"

namespace aq {

/// A self-contained HTML page. `search` is the name that `--learn-weights` has for the search.
std::string weights_page(const Schema& schema, std::string_view table_name, Evaluator evaluator,
                         const LearntWeights& learnt, std::string_view search = "inside-outside");

}  // namespace aq
