#include "program/value_text.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <boost/container/small_vector.hpp>

#include "syntax/print.hpp"

namespace nupi {
namespace {

// Lists share their parts, so a small heap can hold a value with an enormous text.
constexpr std::size_t kMaxText = std::size_t{1} << 30U;
constexpr std::size_t kBriefText = 80;

void append_number(std::string& out, auto number) {
  std::array<char, 32> digits;
  const char* const end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), number);
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void append_atom(std::string& out, const Heap& heap, Value value, const PrivateNamer& namer) {
  if (value.is_whole()) {
    append_number(out, heap.as_whole(value));
  } else if (value.is_real()) {
    append_number(out, value.as_real());
  } else if (value.is(Value::Tag::Boolean)) {
    out += value == kTrue ? "true" : "false";
  } else if (value.is(Value::Tag::Text)) {
    out += quoted_text(heap.symbols()[value.id()]);
  } else if (heap.kind(value.id()) == Heap::NameKind::Public) {
    out += heap.symbols()[heap.symbol(value.id())];
  } else if (namer) {
    out += namer(value.id());
  } else {
    out += heap.symbols()[heap.symbol(value.id())];
    out += '#';
    append_number(out, heap.serial(value));
  }
}

// Returns false if it stopped because `out` had grown past `limit`. Values nest to any depth, so no
// recursion.
bool append_within(std::string& out, const Heap& heap, Value value, const PrivateNamer& namer,
                   std::size_t limit) {
  struct Open {
    Value whole;       // A list or an indexed channel.
    std::size_t next;  // Of its parts, of which a channel's are its base and its index.
  };
  boost::container::small_vector<Open, 8> open;
  for (;;) {
    if (out.size() > limit) return false;
    if (value.is_list() || (value.is_name() && heap.kind(value.id()) == Heap::NameKind::Indexed)) {
      open.push_back({value, 0});
      if (value.is_list()) out += '[';
    } else {
      append_atom(out, heap, value, namer);
    }
    for (;; open.pop_back()) {
      if (open.empty()) return true;
      const Value whole = open.back().whole;
      if (open.back().next < (whole.is_list() ? heap.items(whole).size() : 2)) break;
      if (out.size() > limit) return false;
      out += ']';
    }
    const Value whole = open.back().whole;
    const std::size_t part = open.back().next++;
    if (out.size() > limit) return false;
    if (whole.is_list()) {
      if (part > 0) out += ", ";
      value = heap.items(whole)[part];
    } else {
      if (part > 0) out += '[';
      value = part == 0 ? Value::name(heap.base(whole.id())) : heap.index(whole.id());
    }
  }
}

}  // namespace

void append_value(std::string& out, const Heap& heap, Value value, const PrivateNamer& namer) {
  if (!append_within(out, heap, value, namer, kMaxText)) {
    throw ValueError("text-limit", "the text of this value is longer than the limit of 1 GB", Fault::Limit);
  }
}

std::string value_text(const Heap& heap, Value value, const PrivateNamer& namer) {
  std::string text;
  append_value(text, heap, value, namer);
  return text;
}

std::string brief_text(const Heap& heap, Value value) {
  std::string text;
  if (!append_within(text, heap, value, {}, kBriefText)) text += "...";
  return text;
}

std::string describe(const Heap& heap, Value value) {
  const char* kind = "";
  if (value.is_number()) kind = "the number ";
  if (value.is_name()) kind = "the name ";
  if (value.is_list()) kind = "the list ";
  if (value.is(Value::Tag::Text)) kind = "the text ";
  return kind + brief_text(heap, value);
}

void wrong_kind(const Heap& heap, std::string_view what, std::string_view wanted, Value value) {
  throw ValueError("wrong-kind", fmt::format("{} needs {}, but got {}", what, wanted, describe(heap, value)));
}

}  // namespace nupi
