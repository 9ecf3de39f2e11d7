#pragma once

#include <string>

#include "export/sql_syntax.hpp"

namespace aq {

/// True exactly where the condition holds; elsewhere false or NULL. It binds as tightly as AND.
std::string sql_condition(const Schema& schema, const Condition& condition, SqlSyntax syntax);

}  // namespace aq
