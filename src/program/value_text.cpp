#include "program/value_text.hpp"

#include <fmt/format.h>

#include <vector>

#include "syntax/print.hpp"

namespace nupi {
namespace {

// Lists share their parts, so a small heap can hold a value with an enormous text.
constexpr std::size_t kMaxText = std::size_t{1} << 30U;
constexpr std::size_t kBriefText = 80;

void append_atom(std::string& out, const Heap& heap, Value value, const PrivateNamer& namer) {
  if (value.is_whole()) {
    const fmt::format_int digits(heap.as_whole(value));
    out.append(digits.data(), digits.size());
  } else if (value.is_real()) {
    fmt::format_to(std::back_inserter(out), "{}", value.as_real());
  } else if (value.is(Value::Tag::Boolean)) {
    out += value == kTrue ? "true" : "false";
  } else if (value.is(Value::Tag::Text)) {
    out += quoted_text(heap.symbols()[value.id()]);
  } else if (heap.kind(value.id()) == Heap::NameKind::Public) {
    out += heap.symbols()[heap.symbol(value.id())];
  } else if (namer) {
    out += namer(value.id());
  } else {
    fmt::format_to(std::back_inserter(out), "{}#{}", heap.symbols()[heap.symbol(value.id())],
                   heap.serial(value));
  }
}

// Returns false if it stopped because `out` had grown past `limit`. Values nest to any depth, so no
// recursion.
bool append_within(std::string& out, const Heap& heap, Value value, const PrivateNamer& namer,
                   std::size_t limit) {
  struct Piece {
    const char* punctuation;
    Value value;
  };
  std::vector<Piece> pieces;
  for (Piece piece{nullptr, value};; pieces.pop_back()) {
    if (out.size() > limit) return false;
    if (piece.punctuation != nullptr) {
      out += piece.punctuation;
    } else if (piece.value.is_list()) {
      const auto items = heap.items(piece.value);
      out += '[';
      pieces.push_back({"]"});
      for (std::size_t i = std::min(items.size(), limit); i-- > 0;) {
        pieces.push_back({nullptr, items[i]});
        if (i > 0) pieces.push_back({", "});
      }
    } else if (piece.value.is_name() && heap.kind(piece.value.id()) == Heap::NameKind::Indexed) {
      const NameId name = piece.value.id();
      pieces.insert(pieces.end(),
                    {{"]"}, {nullptr, heap.index(name)}, {"["}, {nullptr, Value::name(heap.base(name))}});
    } else {
      append_atom(out, heap, piece.value, namer);
    }
    if (pieces.empty()) return true;
    piece = pieces.back();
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
