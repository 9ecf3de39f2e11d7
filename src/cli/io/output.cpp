#include "cli/io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "aq/core/error.hpp"
#include "cli/io/console.hpp"

namespace aq::cli {
namespace {

constexpr std::size_t buffer_size = 1U << 16U;

/// The drafts to delete if a signal ends the program; no command has more outputs than this.
std::array<std::atomic<const char*>, 8> drafts;

void delete_drafts_and_die(int signal) {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_draft(const char* old_path, const char* new_path) {
  for (auto& draft : drafts) {
    const char* expected = old_path;
    if (draft.compare_exchange_strong(expected, new_path)) return;
  }
}

void guard_draft(const char* path) {
  replace_draft(nullptr, path);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(signal, delete_drafts_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

/// With standard error closed, a new file would take its number and get the notes.
int above_standard_streams(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int moved = fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

mode_t new_file_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

}  // namespace

Output::Output(const std::string& path) : name_(path == "-" ? "standard output" : cited(path)) {
  std::signal(SIGXFSZ, SIG_IGN);  // Past a size limit, fail like a full disk.
  if (path == "-" || path == "/dev/stdout") {
    descriptor_ = STDOUT_FILENO;
    return;
  }
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (path.empty() || (exists && !S_ISREG(old.st_mode))) {
    descriptor_ = above_standard_streams(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (descriptor_ < 0) fail();
    return;
  }
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT) fail();
  // Replace the file that a link points to, not the link.
  const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
  destination_ = real ? real.get() : path;
  draft_ = destination_.substr(0, destination_.rfind('/') + 1) + ".aq-XXXXXX";
  descriptor_ = above_standard_streams(mkstemp(draft_.data()));
  if (descriptor_ < 0) fail();
  guard_draft(draft_.c_str());
  fchmod(descriptor_, exists ? old.st_mode & 0777U : new_file_mode());
}

Output::~Output() {
  if (descriptor_ != STDOUT_FILENO) close(descriptor_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  replace_draft(draft_.c_str(), nullptr);
}

void Output::write(std::string_view text) {
  if (buffer_.size() + text.size() >= buffer_size) flush();
  if (text.size() >= buffer_size) return send(text);
  buffer_ += text;
}

void Output::commit() {
  flush();
  if (draft_.empty()) return;
  if (fsync(descriptor_) != 0 || std::rename(draft_.c_str(), destination_.c_str()) != 0) fail();
  replace_draft(draft_.c_str(), nullptr);
  draft_.clear();
}

void Output::flush() {
  send(buffer_);
  buffer_.clear();
}

void Output::send(std::string_view text) const {
  if (draft_.empty()) clear_progress();
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    if (written < 0 && errno == EPIPE) delete_drafts_and_die(SIGPIPE);
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) rest.remove_prefix(written);
  }
}

void Output::fail() const {
  const char* const reason = std::strerror(errno);
  throw IoError(aq::format("cannot write {}: {}", name_, reason));
}

void define_output(Options& options, std::string& path) {
  path = "-";
  options.value("-o,--output", "FILE", path, "Write to FILE, replacing it only once all went well")
      .defaults_to("standard output")
      .output();
}

}  // namespace aq::cli
