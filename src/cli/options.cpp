#include "cli/options.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "aq/core/error.hpp"

namespace aq::cli {
namespace {

template <class T>
T parse_number(const Option& option, const std::string& text, std::string_view kind) {
  T value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  const auto number = static_cast<double>(value);
  const auto refuse = [&](const std::string& wanted) {
    throw UsageError(aq::format("{} must be {}, not {}", option.long_name(), wanted, cited(text)));
  };
  if (error != std::errc{} || end != last || !std::isfinite(number)) refuse(std::string(kind));
  if (number < option.least || (number == option.least && !option.least_allowed)) {
    refuse(aq::format("{} {}", option.least_allowed ? "at least" : "above", option.least));
  }
  if (number > option.most) refuse(aq::format("at most {}", option.most));
  return value;
}

struct NamedFile {
  const Option* option;
  std::string path;
};

std::vector<NamedFile> files_in_role(const std::deque<Option>& options, FileRole role) {
  std::vector<NamedFile> files;
  for (const Option& option : options) {
    if (option.file != role) continue;
    for (const std::string& path : option.given) files.push_back({&option, path});
    if (option.given.empty() && option.default_text == "-") files.push_back({&option, "-"});
  }
  return files;
}

/// Whether writing `output` would replace `other`, under any of its names.
bool replaces(const std::string& output, const NamedFile& other) {
  if (output == "-") return false;
  struct stat first {};
  struct stat second {};
  if (stat(output.c_str(), &first) != 0) {
    return other.option->file == FileRole::output && output == other.path;
  }
  const int stream = other.option->file == FileRole::input ? STDIN_FILENO : STDOUT_FILENO;
  const int status = other.path == "-" ? fstat(stream, &second) : stat(other.path.c_str(), &second);
  return status == 0 && S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

void check_standard_input(const std::vector<NamedFile>& inputs) {
  const Option* reader = nullptr;
  for (const NamedFile& input : inputs) {
    if (input.path != "-") continue;
    if (reader != nullptr) {
      throw UsageError(aq::format("{} and {} cannot both be standard input: give one as a file",
                                  reader->long_name(), input.option->long_name()));
    }
    reader = input.option;
  }
  if (reader != nullptr && isatty(STDIN_FILENO) != 0) {
    throw UsageError(
        aq::format("nothing is piped in: pipe it, or give a file for {}", reader->long_name()));
  }
}

void check_files(const std::deque<Option>& options) {
  std::vector<NamedFile> used = files_in_role(options, FileRole::input);
  check_standard_input(used);
  for (const NamedFile& output : files_in_role(options, FileRole::output)) {
    for (const NamedFile& other : used) {
      if (!replaces(output.path, other)) continue;
      throw UsageError(aq::format("{} {} would replace the file given for {}: choose another name",
                                  output.option->long_name(), cited(output.path),
                                  other.option->long_name()));
    }
    used.push_back(output);
  }
}

}  // namespace

std::string_view Option::long_name() const {
  return std::string_view(names).substr(names.find(',') + 1);
}

Option& Option::required() {
  mandatory = true;
  return *this;
}

Option& Option::repeated() {
  repeats = true;
  return *this;
}

Option& Option::defaults_to(std::string text) {
  default_text = std::move(text);
  return *this;
}

Option& Option::at_least(double bound) {
  least = bound;
  return *this;
}

Option& Option::above(double bound) {
  least_allowed = false;
  return at_least(bound);
}

Option& Option::at_most(double bound) {
  most = bound;
  return *this;
}

Option& Option::only(std::string text, std::function<bool()> holds) {
  needs.push_back({std::move(text), std::move(holds)});
  return *this;
}

Option& Option::input() {
  file = FileRole::input;
  return *this;
}

Option& Option::output() {
  file = FileRole::output;
  return *this;
}

double Option::number(const std::string& text) const {
  return parse_number<double>(*this, text, "a number");
}

std::uint64_t Option::whole_number(const std::string& text) const {
  return parse_number<std::uint64_t>(*this, text, "a whole number, 0 or more");
}

std::size_t Option::choice(const std::string& text) const {
  const auto found = std::ranges::find(choices, text);
  if (found != choices.end()) return found - choices.begin();
  throw UsageError(
      aq::format("{} must be one of {}, not {}", long_name(), joined(choices, ", "), cited(text)));
}

void Options::only(const Need& need, const std::function<void()>& define) {
  const std::size_t first = options_.size();
  define();
  for (std::size_t i = first; i < options_.size(); ++i) {
    options_[i].needs.insert(options_[i].needs.begin(), need);
  }
}

Option& Options::flag(std::string names, bool& target, std::string help) {
  return custom(std::move(names), "", std::move(help),
                [&target, set = !target](const Option&, const std::string&) { target = set; });
}

Option& Options::custom(std::string names, std::string value_name, std::string help,
                        std::function<void(const Option&, const std::string&)> store) {
  Option& option = options_.emplace_back();
  option.names = std::move(names);
  option.value_name = std::move(value_name);
  option.help = std::move(help);
  option.section = section_;
  option.store = std::move(store);
  return option;
}

bool Options::given(std::string_view name) const {
  return std::ranges::any_of(options_, [name](const Option& option) {
    return option.long_name() == name && !option.given.empty();
  });
}

void Options::apply() const {
  for (const Option& option : options_) {
    for (const std::string& text : option.given) option.store(option, text);
  }
  for (const Option& option : options_) {
    for (const Need& need : option.needs) {
      if (option.given.empty() || need.holds()) continue;
      throw UsageError(aq::format("{} applies only {}", option.long_name(), need.text));
    }
  }
  check_files(options_);
}

}  // namespace aq::cli
