#include "cli/io/file_checks.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "aq/core/error.hpp"
#include "cli/io/destination.hpp"

namespace aq::cli {
namespace {

struct NamedFile {
  const Option* option;
  std::string path;
};

std::vector<NamedFile> files_in_role(const Options& options, FileRole role) {
  std::vector<NamedFile> files;
  for (const Option& option : options.all()) {
    if (option.file != role) continue;
    for (const std::string& path : option.given) {
      const bool is_stream =
          role == FileRole::output && destination_of(path).descriptor == STDOUT_FILENO;
      files.push_back({&option, is_stream ? "-" : path});
    }
    const bool defaults_to_stream = option.default_text == "-" || option.long_name() == "--output";
    if (option.given.empty() && defaults_to_stream) files.push_back({&option, "-"});
  }
  return files;
}

/// Whether writing `output` would replace `other`, under any of its names.
bool replaces(const std::string& output, const NamedFile& other) {
  if (output == "-") return false;
  struct stat first{};
  struct stat second{};
  if (stat(output.c_str(), &first) != 0) {
    return other.option->file == FileRole::output &&
           destination_of(output) == destination_of(other.path);
  }
  const int stream = other.option->file == FileRole::input ? STDIN_FILENO : STDOUT_FILENO;
  const int status = other.path == "-" ? fstat(stream, &second) : stat(other.path.c_str(), &second);
  return status == 0 && S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/// The option that names `-`, if one does; a UsageError if two do.
const Option* user_of_stream(const std::vector<NamedFile>& files, std::string_view stream) {
  const Option* user = nullptr;
  for (const NamedFile& file : files) {
    if (file.path != "-") continue;
    if (user != nullptr) {
      throw UsageError(aq::format("{} and {} cannot both be {}: give one as a file",
                                  user->long_name(), file.option->long_name(), stream));
    }
    user = file.option;
  }
  return user;
}

void check_inputs(const std::vector<NamedFile>& inputs) {
  const Option* reader = user_of_stream(inputs, "standard input");
  if (reader != nullptr && isatty(STDIN_FILENO) != 0) {
    throw UsageError(
        aq::format("nothing is piped in: pipe it, or give a file for {}", reader->long_name()));
  }
  for (const NamedFile& input : inputs) {
    if (input.path == "-" || access(input.path.c_str(), R_OK) == 0) continue;
    const char* const reason = std::strerror(errno);
    throw IoError(aq::format("cannot read {}: {}", printable(input.path), reason));
  }
}

}  // namespace

void check_files(const Options& options) {
  std::vector<NamedFile> files = files_in_role(options, FileRole::input);
  const std::vector<NamedFile> outputs = files_in_role(options, FileRole::output);
  check_inputs(files);
  user_of_stream(outputs, "standard output");
  files.insert(files.end(), outputs.begin(), outputs.end());
  for (const NamedFile& output : outputs) {
    for (const NamedFile& other : files) {
      if (other.option == output.option || !replaces(output.path, other)) continue;
      throw UsageError(aq::format("{} {} would replace the file given for {}: choose another name",
                                  output.option->long_name(), cited(output.path),
                                  other.option->long_name()));
    }
  }
}

}  // namespace aq::cli
