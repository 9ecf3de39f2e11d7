#include "aq/table/input.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <new>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "table/limits.hpp"

namespace aq {

class Input::State {
 public:
  State(std::string shown_name, const std::string& encoding)
      : name(std::move(shown_name)), encoding_(encoding) {
    if (encoding.empty()) return;
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
      throw UsageError(aq::format("--encoding {} is not known: 'iconv --list' gives the names",
                                  cited(encoding)));
    }
    converter_.reset(opened);
  }

  void open_file(const std::string& path) {
    const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
    if (descriptor < 0) fail_to_read();
    struct stat status {};
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) size = status.st_size;
    file_.reset(gzdopen(descriptor, "rb"));
    if (file_) return;
    close(descriptor);
    throw std::bad_alloc();
  }

  void open_text(std::string_view text) {
    text_ = text;
    size = text.size();
  }

  std::size_t read(char* buffer, std::size_t room) {
    return converter_ ? read_converted(buffer, room) : read_bytes(buffer, room);
  }

  std::string name;
  std::size_t size = 0;
  std::size_t position = 0;

 private:
  std::size_t read_bytes(char* buffer, std::size_t room) {
    if (!file_) {
      const std::size_t count = text_.copy(buffer, room, position);
      position += count;
      return count;
    }
    const int count = gzread(file_.get(), buffer, std::min(room, limits::line_bytes));
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) fail_to_read();
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK) {
      throw DataError(aq::format("{}: the gzip data is {}: get a whole copy of the file", name,
                                 status == Z_BUF_ERROR ? "cut short" : "damaged"));
    }
    unpacked_ += count;
    position = unpacked_;
    if (gzdirect(file_.get()) == 0) check_packing();
    return count;
  }

  void check_packing() {
    const auto offset = gzoffset(file_.get());
    if (offset < 0) return;  // A pipe has no size to compare with.
    position = offset;
    if (unpacked_ <= std::max(limits::unpacked_bytes, limits::packing_ratio * size)) return;
    throw DataError(aq::format(
        "{}: it unpacks to over {} MB and {} times its size, which is the limit: if that is "
        "expected, unpack it first",
        name, limits::unpacked_bytes / limits::megabyte, limits::packing_ratio));
  }

  std::size_t read_converted(char* buffer, std::size_t room) {
    for (;;) {
      const std::size_t held = pending_.size();
      pending_.resize(std::max(held + 1, room));
      const std::size_t added = read_bytes(pending_.data() + held, pending_.size() - held);
      pending_.resize(held + added);
      char* from = pending_.data();
      std::size_t unread = pending_.size();
      char* to = buffer;
      // With no input left, iconv gives out any character that it still holds.
      const auto result =
          iconv(converter_.get(), unread > 0 ? &from : nullptr, &unread, &to, &room);
      const int error = static_cast<std::ptrdiff_t>(result) < 0 ? errno : 0;
      const bool is_over = pending_.empty();
      pending_.erase(0, pending_.size() - unread);
      line_ += std::count(buffer, to, '\n');
      if (to != buffer || is_over) return to - buffer;
      if (error == EILSEQ || (error != 0 && added == 0)) {
        throw DataError(aq::format("{}: line {}: the text is not {}: check --encoding", name, line_,
                                   printable(encoding_)));
      }
    }
  }

  [[noreturn]] void fail_to_read() const {
    const char* const reason = std::strerror(errno);
    throw IoError(aq::format("cannot read {}: {}", name, reason));
  }

  std::string_view text_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_{nullptr, gzclose_r};
  std::size_t unpacked_ = 0;
  std::string encoding_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string pending_;
  std::size_t line_ = 1;
};

Input::Input(std::unique_ptr<State> state) : state_(std::move(state)) {}
Input::Input(Input&&) noexcept = default;
Input::~Input() = default;

Input Input::of_file(const std::string& path, const std::string& encoding) {
  Input input(std::make_unique<State>(path == "-" ? "standard input" : printable(path), encoding));
  input.state_->open_file(path);
  return input;
}

Input Input::of_text(std::string_view text, const std::string& encoding) {
  Input input(std::make_unique<State>("text", encoding));
  input.state_->open_text(text);
  return input;
}

const std::string& Input::name() const { return state_->name; }
std::size_t Input::position() const { return state_->position; }
std::size_t Input::size() const { return state_->size; }
std::size_t Input::read(char* buffer, std::size_t room) { return state_->read(buffer, room); }

std::string Input::read_all(std::size_t limit) {
  std::string text;
  for (;;) {
    const std::size_t held = text.size();
    text.resize(held + std::clamp<std::size_t>(held, 1024, limits::megabyte));
    text.resize(held + read(text.data() + held, text.size() - held));
    if (text.size() == held) return text;
    if (text.size() > limit) {
      throw DataError(
          aq::format("{}: it is larger than the limit of {} MB", name(), limit / limits::megabyte));
    }
  }
}

}  // namespace aq
