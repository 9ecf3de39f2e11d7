#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace aq {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, compiled into the library once so that the program need not load libfmt.
template <class... Args>
std::string format(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
#if FMT_VERSION >= 100000
  return format_arguments(pattern.get(), fmt::make_format_args(arguments...));
#else
  return format_arguments(pattern, fmt::make_format_args(arguments...));
#endif
}

/// "1 row", "3 rows". `plural` is for nouns that do not just take an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// "a, b, c", or past `most` items "a, b and 7 more".
std::string first_few(const std::vector<std::string>& items, std::size_t most);

/// `text` with each of the listed characters replaced by its escape.
std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<char, std::string_view>> escapes);

/// The shortest decimal that reads back as `number`.
std::string shortest_decimal(double number);

/// Users' text with control codes, direction overrides and invalid bytes escaped for a terminal.
std::string printable(std::string_view text);

/// `printable` in single quotes, cut short if long: how a message names a value.
std::string cited(std::string_view text);

/// The first few names, each cited.
std::string some_cited(const std::vector<std::string>& names);

}  // namespace aq
