#define FMT_HEADER_ONLY 1
#include "aq/core/format.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <ranges>

namespace aq {
namespace {

constexpr std::size_t longest_citation = 60;
constexpr std::size_t most_names_cited = 8;

/// Control codes, and the marks that make a terminal reorder or break a line.
bool is_unsafe(utf8proc_int32_t point) {
  return point < 0x20 || (point >= 0x7f && point <= 0x9f) || (point >= 0x2028 && point <= 0x202e) ||
         (point >= 0x2066 && point <= 0x2069);
}

std::string escaped(std::string_view text, std::size_t most_characters) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  if (text.size() <= most_characters && std::ranges::all_of(text, is_plain))
    return std::string(text);
  std::string result;
  for (std::size_t shown = 0; !text.empty(); ++shown) {
    if (shown == most_characters) return result + "...";
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &point);
    if (length < 0) {
      result += aq::format("\\x{:02x}", static_cast<unsigned>(text.front()) & 0xffU);
    } else if (is_unsafe(point)) {
      result += aq::format("\\u{:04x}", point);
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(length < 0 ? 1 : length);
  }
  return result;
}

}  // namespace

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count != 1 && !plural.empty()) return aq::format("{} {}", count, plural);
  return aq::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string first_few(const std::vector<std::string>& items, std::size_t most) {
  if (items.size() <= most) return joined(items, ", ");
  return aq::format("{} and {} more", joined({items.data(), items.data() + most}, ", "),
                    items.size() - most);
}

std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<char, std::string_view>> escapes) {
  std::string result;
  for (const char character : text) {
    std::string_view written(&character, 1);
    for (const auto& [special, escape] : escapes) {
      if (character == special) written = escape;
    }
    result += written;
  }
  return result;
}

std::string shortest_decimal(double number) { return aq::format("{}", number); }

std::string printable(std::string_view text) { return escaped(text, text.size()); }

std::string cited(std::string_view text) { return "'" + escaped(text, longest_citation) + "'"; }

std::string some_cited(const std::vector<std::string>& names) {
  return first_few(names | std::views::transform(cited) | std::ranges::to<std::vector>(),
                   most_names_cited);
}

}  // namespace aq
