#pragma once

#include <optional>
#include <string_view>

#include "aq/table/table.hpp"

namespace aq {

/// The class that the user named with `option`, in any letter case; else a UsageError.
Code class_named(const Attribute& decision, std::string_view name, std::string_view option);

inline constexpr Code target_class = 0;

/// The table with two classes: the `--target` class, as `target_class`, and `not CLASS`.
Table against_rest(const Table& table, std::string_view target);

/// In a decision of one class against the rest, the class named `not CLASS`.
std::optional<Code> rest_class(const Attribute& decision);

}  // namespace aq
