#include "aq/table/input.hpp"

#include <iconv.h>
#include <sys/stat.h>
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

Input Input::of_file(const std::string& path, const std::string& encoding) {
  Input input(path == "-" ? "standard input" : printable(path), encoding);
  input.open(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  struct stat status{};
  if (fstat(fileno(input.file_.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    input.size_ = status.st_size;
  }
  return input;
}

Input Input::of_text(std::string_view text, const std::string& encoding) {
  Input input("text", encoding);
  input.open(fmemopen(const_cast<char*>(text.data()), text.size(), "rb"));
  input.size_ = text.size();
  return input;
}

Input::Input(std::string name, std::string encoding)
    : name_(std::move(name)),
      file_(nullptr, [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }),
      encoding_(std::move(encoding)) {
  if (encoding_.empty()) return;
  iconv_t opened = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw OptionError("--encoding", aq::format("{} is not known: 'iconv --list' gives the names",
                                               cited(encoding_)));
  }
  converter_.reset(opened, iconv_close);
}

// zlib's gzread would do for a file, but on a pipe it cannot tell how much it has consumed.
void Input::open(std::FILE* file) {
  constexpr int gzip_mark = 0x1f;
  constexpr int gzip_only = 16 + MAX_WBITS;
  if (file == nullptr) fail_to_read();
  file_.reset(file);
  if (std::ungetc(std::getc(file), file) != gzip_mark) return;
  unpacker_ = std::shared_ptr<z_stream>(new z_stream{}, [](z_stream* stream) {
    inflateEnd(stream);
    delete stream;
  });
  if (inflateInit2(unpacker_.get(), gzip_only) != Z_OK) throw std::bad_alloc();
}

bool Input::read(std::string& text, std::size_t bytes) {
  std::string& out = converter_ ? unconverted_ : text;
  const bool goes_on = unpacker_ ? unpack(out, bytes) : read_file(out, bytes);
  if (converter_) convert(text, !goes_on);
  return goes_on;
}

std::string Input::read_all(std::size_t limit) {
  std::string text;
  for (bool goes_on = true; goes_on;) {
    goes_on = read(text, limits::megabyte / 16);
    if (text.size() <= limit) continue;
    throw DataError(
        aq::format("{}: it is larger than the limit of {} MB", name_, limit / limits::megabyte));
  }
  return text;
}

bool Input::read_file(std::string& out, std::size_t bytes) {
  // One byte more than is left finds the end, and takes no more memory than a small file needs.
  if (position_ < size_) bytes = std::min(bytes, size_ - position_ + 1);
  const std::size_t held = out.size();
  out.resize(held + bytes);
  const std::size_t count = std::fread(out.data() + held, 1, bytes, file_.get());
  if (std::ferror(file_.get()) != 0) fail_to_read();
  out.resize(held + count);
  position_ += count;
  return count == bytes;
}

bool Input::unpack(std::string& out, std::size_t bytes) {
  z_stream& stream = *unpacker_;
  out.resize(out.size() + bytes);
  stream.next_out = reinterpret_cast<Bytef*>(out.data() + out.size() - bytes);
  stream.avail_out = bytes;
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      packed_.clear();
      read_file(packed_, limits::megabyte / 64);
      stream.avail_in = packed_.size();
    }
    if (stream.avail_in == 0 && stream.total_in == 0) break;
    stream.next_in = reinterpret_cast<Bytef*>(packed_.data() + packed_.size() - stream.avail_in);
    if (stream.total_in == 0 && *stream.next_in == 0) {  // Padding after a member.
      --stream.avail_in;
      continue;
    }
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_STREAM_END) {
      inflateReset(&stream);  // Another member may follow.
    } else if (status != Z_OK) {
      throw DataError(aq::format("{}: the gzip data is {}: get a whole copy of the file", name_,
                                 status == Z_BUF_ERROR ? "cut short" : "damaged"));
    }
  }
  out.resize(out.size() - stream.avail_out);
  unpacked_bytes_ += bytes - stream.avail_out;
  if (unpacked_bytes_ >
      std::max(limits::unpacked_bytes, limits::packing_ratio * std::max(size_, position_))) {
    throw DataError(aq::format(
        "{}: it unpacks to over {} MB and {} times its size, which is the limit: if that is "
        "expected, unpack it first",
        name_, limits::unpacked_bytes / limits::megabyte, limits::packing_ratio));
  }
  return stream.avail_out == 0;
}

/// A character that is cut off waits in `unconverted_` for the next call.
void Input::convert(std::string& out, bool is_last) {
  const std::size_t held = out.size();
  char* from = unconverted_.data();
  std::size_t unread = unconverted_.size();
  std::size_t room = 4 * (unread + 4);
  out.resize(held + room);
  char* to = out.data() + held;
  const auto result = iconv(converter_.get(), &from, &unread, &to, &room);
  const bool has_failed = static_cast<std::ptrdiff_t>(result) < 0 && (is_last || errno == EILSEQ);
  if (is_last) iconv(converter_.get(), nullptr, nullptr, &to, &room);
  line_ += std::count(out.data() + held, to, '\n');
  out.resize(out.size() - room);
  unconverted_.erase(0, unconverted_.size() - unread);
  if (!has_failed) return;
  throw DataError(aq::format("{}: line {}: the text is not {}: check --encoding", name_, line_,
                             printable(encoding_)));
}

void Input::fail_to_read() const {
  const char* const reason = std::strerror(errno);
  throw IoError(aq::format("cannot read {}: {}", name_, reason));
}

}  // namespace aq
