#include "experiment/journal.hpp"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <boost/endian/conversion.hpp>

#include "support/files.hpp"

namespace nupi {
namespace {

namespace fs = std::filesystem;

// An entry starts with the size and the checksum of the rest.
using Prefix = std::array<unsigned char, 8>;

enum Tag : std::uint8_t { NoValue, False, True, Real, Whole, FirstSmall };
constexpr std::int64_t kSmallEnd = std::int64_t{1} << 62U;

constexpr std::size_t kLongestNumber = 10;  // In bytes.

// The caller makes room for what it writes.
struct Encoder {
  char* next;

  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) *next++ = static_cast<char>(value | 0x80U);
    *next++ = static_cast<char>(value);
  }
  void reading(const Reading& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      const bool small = *whole >= 0 && *whole < kSmallEnd;
      if (!small) number(Whole);
      number(static_cast<std::uint64_t>(*whole) + (small ? FirstSmall : 0));
    } else if (const auto* real = std::get_if<double>(&value)) {
      number(Real);
      number(std::bit_cast<std::uint64_t>(*real));
    } else {
      const auto* truth = std::get_if<bool>(&value);
      number(truth == nullptr ? NoValue : *truth ? True : False);
    }
  }
  void readings(const std::vector<Reading>& values) {
    number(values.size());
    for (const Reading& value : values) reading(value);
  }
};

struct Decoder {
  std::string_view bytes;
  bool good = true;

  [[gnu::always_inline]] std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(bytes.front());
      bytes.remove_prefix(1);
      if (byte < 0x80) [[likely]]
        return value | std::uint64_t{byte} << shift;
      value |= std::uint64_t{byte & 0x7FU} << shift;
    }
    good = false;
    return 0;
  }
  [[gnu::always_inline]] void read(Reading& value) {
    const std::uint64_t tag = number();
    if (tag >= FirstSmall) [[likely]] {
      value.emplace<std::int64_t>(static_cast<std::int64_t>(tag - FirstSmall));
    } else if (tag == Whole) {
      value = static_cast<std::int64_t>(number());
    } else if (tag == Real) {
      value = std::bit_cast<double>(number());
    } else {
      value = tag == NoValue ? Reading() : Reading(tag == True);
    }
  }
  [[gnu::always_inline]] void readings(std::vector<Reading>& values) {
    const std::uint64_t count = number();
    good &= count <= bytes.size();
    values.resize(good ? count : 0);
    for (Reading& value : values) read(value);
  }
};

bool decode(std::string_view bytes, bool finals_only, RunRecord& record) {
  Decoder in{bytes};
  record.task = in.number();
  record.seed = in.number();
  const std::uint64_t ending = in.number();
  record.ending = static_cast<Ending>(ending);
  record.steps = in.number();
  record.time = std::bit_cast<double>(in.number());
  in.readings(record.finals);
  if (finals_only) {
    record.samples.clear();
    record.error.clear();
  } else {
    in.readings(record.samples);
    record.error = in.bytes;
  }
  return in.good && ending < kEndingNames.size();
}

[[noreturn]] void fail(std::string_view action, const fs::path& path) {
  throw FileError(
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(errno)));
}

}  // namespace

std::uint32_t journal_checksum(std::string_view bytes) { return XXH32(bytes.data(), bytes.size(), 0); }

void append_entry(std::string& bytes, const RunRecord& record) {
  Prefix prefix{};
  const std::size_t start = bytes.size();
  constexpr std::size_t kFields = 7;  // With the lengths of the two lists.
  const std::size_t readings = record.finals.size() + record.samples.size();
  bytes.resize(start + prefix.size() + kFields * kLongestNumber + readings * (1 + kLongestNumber));
  Encoder out{&bytes[start + prefix.size()]};
  for (const std::uint64_t field : {record.task, record.seed, static_cast<std::uint64_t>(record.ending),
                                    record.steps, std::bit_cast<std::uint64_t>(record.time)})
    out.number(field);
  out.readings(record.finals);
  out.readings(record.samples);
  bytes.resize(static_cast<std::size_t>(out.next - bytes.data()));
  bytes += record.error;

  const std::string_view body = std::string_view(bytes).substr(start + prefix.size());
  boost::endian::store_little_u32(prefix.data(), static_cast<std::uint32_t>(body.size()));
  boost::endian::store_little_u32(prefix.data() + 4, journal_checksum(body));
  std::ranges::copy(prefix, &bytes[start]);
}

bool fits(const RunRecord& record, const Experiment& experiment) {
  const std::size_t width = experiment.measures.size();
  return record.finals.size() == width && record.samples.size() % std::max<std::size_t>(width, 1) == 0 &&
         record.samples.size() <= experiment.samples().value_or(kMaxSamples) * width;
}

JournalReader::JournalReader(fs::path path, std::uint64_t limit)
    : path_(std::move(path)), stream_(path_, std::ios::binary), limit_(limit) {
  if (!stream_ && errno != ENOENT) fail("read", path_);
  std::string header(kJournalHeader.size(), '\0');
  stream_.read(header.data(), std::ssize(header));
  if (header == kJournalHeader) offset_ = position_ = header.size();
}

bool JournalReader::next(RunRecord& record) {
  if (offset_ == 0 || offset_ >= limit_ || !read_at(offset_, record)) return false;
  offset_ = position_;
  return true;
}

bool JournalReader::find(std::uint64_t task, RunRecord& record) {
  if (const auto passed = passed_.extract(task)) return read_at(passed.mapped(), record);
  for (std::uint64_t start = offset_; next(record); start = offset_) {
    if (record.task == task) return true;
    passed_.emplace(record.task, start);
  }
  return false;
}

bool JournalReader::read_at(std::uint64_t offset, RunRecord& record) {
  if (std::exchange(position_, UINT64_MAX) != offset) {
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(offset));
  }
  const auto read = [&](char* into, std::size_t count) {
    if (stream_.read(into, static_cast<std::streamsize>(count)).bad()) fail("read", path_);
    return stream_.good();
  };
  Prefix prefix{};
  if (!read(reinterpret_cast<char*>(prefix.data()), prefix.size())) return false;
  const std::uint32_t size = boost::endian::load_little_u32(prefix.data());
  const std::uint64_t end = offset + prefix.size() + size;
  if (end > size_) size_ = fs::file_size(path_);
  if (end > size_) return false;
  entry_.assign(prefix.begin(), prefix.end());
  entry_.resize(prefix.size() + size);
  if (!read(&entry_[prefix.size()], size)) return false;
  const std::string_view body = std::string_view(entry_).substr(prefix.size());
  position_ = end;
  return journal_checksum(body) == boost::endian::load_little_u32(prefix.data() + 4) &&
         decode(body, finals_only_, record);
}

JournalWriter::JournalWriter(fs::path path, std::uint64_t size)
    : path_(std::move(path)), stream_(path_, std::ios::binary | std::ios::app) {
  check();
  fs::resize_file(path_, size);
  if (size == 0) append(kJournalHeader);
  flush();
}

void JournalWriter::append(std::string_view entry) {
  stream_ << entry;
  check();
}

void JournalWriter::flush() {
  stream_.flush();
  check();
}

void JournalWriter::check() const {
  if (stream_.fail()) fail("write", path_);
}

}  // namespace nupi
