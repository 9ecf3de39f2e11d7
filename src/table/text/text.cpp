#include "aq/table/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "aq/core/format.hpp"
#include "table/text/characters.hpp"

namespace aq {
namespace {

/// No-break, thin, zero-width, narrow and ideographic spaces, and a stray byte-order mark.
constexpr std::array<std::string_view, 6> wide_spaces = {"\u00a0", "\u2009", "\u200b",
                                                         "\u202f", "\u3000", "\ufeff"};

std::size_t leading_space(std::string_view text) {
  if (text.empty()) return 0;
  if (is_ascii(text.front())) return is_space(text.front()) ? 1 : 0;
  for (const std::string_view space : wide_spaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::size_t trailing_space(std::string_view text) {
  if (text.empty()) return 0;
  if (is_ascii(text.back())) return is_space(text.back()) ? 1 : 0;
  for (const std::string_view space : wide_spaces) {
    if (text.ends_with(space)) return space.size();
  }
  return 0;
}

std::string normalised(std::string_view text, bool fold) {
  if (std::ranges::all_of(text, is_ascii)) {
    std::string result(text);
    if (fold) std::ranges::transform(result, result.begin(), to_lower);
    return result;
  }
  utf8proc_uint8_t* mapped = nullptr;
  const auto length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                   static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                                  (fold ? UTF8PROC_CASEFOLD : UTF8PROC_STABLE)));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (length == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return length < 0 ? std::string(text) : std::string(reinterpret_cast<char*>(mapped), length);
}

/// `1` for `1.0`, as a whole number comes back from a tool that stored it as a real.
std::string_view without_zero_fraction(std::string_view text) {
  std::string_view rest = text;
  take(rest, "-");
  if (take_while(rest, is_digit).empty()) return text;
  const bool is_zeros = rest.size() > 1 && rest.front() == '.' &&
                        rest.find_first_not_of('0', 1) == std::string_view::npos;
  return is_zeros ? text.substr(0, text.size() - rest.size()) : text;
}

/// Takes a character, and returns what a keyboard has for it if it is a space, a curly quote, a
/// dash or a full-width form; else 0.
char take_as_typed(std::string_view& text) {
  if (const std::size_t space = leading_space(text)) {
    text.remove_prefix(space);
    return ' ';
  }
  const std::int32_t point = take_character(text);
  if (point == 0x2018 || point == 0x2019) return '\'';
  if (point == 0x201c || point == 0x201d) return '"';
  if ((point >= 0x2010 && point <= 0x2014) || point == 0x2212) return '-';
  return point >= 0xff01 && point <= 0xff5e ? static_cast<char>(point - 0xff01 + '!') : '\0';
}

std::string key_of(std::string_view text, bool fold) {
  text = without_zero_fraction(trimmed(text));
  if (std::ranges::all_of(text, [](char c) { return is_ascii(c) && !is_space(c); })) {
    return normalised(text, fold);
  }
  std::string key;
  while (!text.empty()) {
    const std::string_view from = text;
    const char typed = take_as_typed(text);
    if (typed == '\0') {
      key += from.substr(0, from.size() - text.size());
    } else if (typed != ' ' || !key.ends_with(' ')) {
      key += typed;
    }
  }
  return normalised(key, fold);
}

}  // namespace

std::int32_t take_character(std::string_view& text) {
  utf8proc_int32_t point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &point);
  text.remove_prefix(length < 0 ? 1 : length);
  return length < 0 ? -1 : point;
}

std::size_t valid_length(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  for (std::string_view rest = text; !rest.empty();) {
    std::array<std::uint64_t, 2> words = {~0ULL, ~0ULL};
    if (rest.size() >= sizeof words) std::memcpy(words.data(), rest.data(), sizeof words);
    if (((words[0] | words[1]) & 0x8080'8080'8080'8080U) == 0) {
      rest.remove_prefix(sizeof words);
      continue;
    }
    take_while(rest, is_ascii);
    const std::size_t valid = text.size() - rest.size();
    if (!rest.empty() && take_character(rest) < 0) return valid;
  }
  return text.size();
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
  while (const std::size_t space = trailing_space(text)) text.remove_suffix(space);
  return text;
}

std::vector<std::string> listed(std::string_view text) {
  std::vector<std::string> items;
  do {
    items.emplace_back(trimmed(take_while(text, [](char c) { return c != ','; })));
  } while (take(text, ","));
  return items;
}

std::string composed(std::string_view text) { return normalised(text, false); }

std::string cased_key(std::string_view text) { return key_of(text, false); }

std::string value_key(std::string_view text) { return key_of(text, true); }

std::string name_key(std::string_view text) {
  std::string key = value_key(text);
  std::erase_if(key, [](char c) { return std::string_view(" _-.'").contains(c); });
  return key;
}

NameIndex::NameIndex(const std::vector<std::string>& names, Key loosest)
    : names_(&names), loosest_(loosest), by_key_(names.size()) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string key = loosest(names[i]);
    has_clash_ = has_clash_ || by_key_.contains(key);
    by_key_.emplace(std::move(key), i);
  }
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const {
  const auto [first, last] = by_key_.equal_range(loosest_(name));
  if (first == last) return std::nullopt;
  if (std::next(first) == last) return first->second;
  const Key as_spelt = [](std::string_view text) { return std::string(text); };
  for (const Key key : {as_spelt, &composed, &cased_key, &value_key}) {
    const auto fits = [&, wanted = key(name)](const auto& entry) {
      return key((*names_)[entry.second]) == wanted;
    };
    if (std::count_if(first, last, fits) == 1) return std::find_if(first, last, fits)->second;
  }
  return std::nullopt;
}

}  // namespace aq
