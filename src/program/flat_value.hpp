// Values written out as words, in prefix order, so that they mean the same in every heap of one program.
#pragma once

#include <boost/container/small_vector.hpp>
#include <vector>

#include "program/heap.hpp"

namespace nupi {

using Word = std::uint64_t;
using Words = std::vector<Word>;

// A word is the bits of a value that needs no heap, or one of these marks with a number in its low half.
enum class Mark : std::uint16_t {  // NOLINT(readability-enum-initial-value, performance-enum-size)
  List = static_cast<std::uint16_t>(Value::Tag::List),              // So many items follow.
  LargeWhole = static_cast<std::uint16_t>(Value::Tag::LargeWhole),  // The next word is the number.
  Indexed = static_cast<std::uint16_t>(Value::Tag::Arity),          // The base and the index follow.
  Hole,  // Stands for a private name, or for a wildcard.
};

constexpr Word marked(Mark mark, std::uint32_t number = 0) { return static_cast<Word>(mark) << 48U | number; }
constexpr bool has_mark(Word word, Mark mark) { return word >> 48U == static_cast<Word>(mark); }

using FlatValue = std::span<const Word>;

// The value at the start of some words.
inline FlatValue first_value(FlatValue words) {
  std::size_t size = 0;
  for (std::size_t missing = 1; missing > 0; --missing) {
    const Word word = words[size++];
    if (has_mark(word, Mark::LargeWhole)) ++size;
    if (has_mark(word, Mark::Indexed)) missing += 2;
    if (has_mark(word, Mark::List)) missing += static_cast<std::uint32_t>(word);
  }
  return words.first(size);
}

// The first parts in which two values differ. They are empty if the values are equal.
inline std::pair<FlatValue, FlatValue> first_difference(FlatValue a, FlatValue b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const bool large = has_mark(a[i], Mark::LargeWhole);
    if (a[i] != b[i] || (large && a[i + 1] != b[i + 1]))
      return {first_value(a.subspan(i)), first_value(b.subspan(i))};
    if (large) ++i;
  }
  return {};
}

// Calls visit(word) on each word but those that hold a large number, which could pass for anything.
template <class Range, class Visit>
void for_each_word(Range&& words, const Visit& visit) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (has_mark(words[i], Mark::LargeWhole)) {
      ++i;
    } else {
      visit(words[i]);
    }
  }
}

// Changes the number of each hole to `number(old)`.
template <class Number>
void renumber_holes(std::span<Word> words, const Number& number) {
  for_each_word(words, [&](Word& word) {
    if (has_mark(word, Mark::Hole)) word = marked(Mark::Hole, number(static_cast<std::uint32_t>(word)));
  });
}

// Appends a value. `hole(name)` gives the number that stands for a private name.
template <class Hole>
void flatten(const Heap& heap, Value value, Words& words, const Hole& hole) {
  constexpr std::size_t kMaxWords = std::size_t{1} << 26U;  // Lists share their parts, and words do not.
  boost::container::small_vector<Value, 8> rest;
  for (;; rest.pop_back()) {
    if (value.is_list()) {
      const auto items = heap.items(value);
      if (words.size() + rest.size() + items.size() > kMaxWords) {
        throw ValueError("value-limit", "a value is too large to store: it has over 64 million parts",
                         Fault::Limit);
      }
      words.push_back(marked(Mark::List, static_cast<std::uint32_t>(items.size())));
      rest.insert(rest.end(), items.rbegin(), items.rend());
    } else if (value.is(Value::Tag::LargeWhole)) {
      words.insert(words.end(), {marked(Mark::LargeWhole), static_cast<Word>(heap.as_whole(value))});
    } else if (!value.is_name() || heap.kind(value.id()) == Heap::NameKind::Public) {
      words.push_back(value.bits());
    } else if (heap.kind(value.id()) == Heap::NameKind::Indexed) {
      words.push_back(marked(Mark::Indexed));
      rest.push_back(heap.index(value.id()));
      rest.push_back(Value::name(heap.base(value.id())));
    } else {
      words.push_back(marked(Mark::Hole, hole(value.id())));
    }
    if (rest.empty()) return;
    value = rest.back();
  }
}

// Makes the value that starts at `next`, and moves `next` past it. `name(number)` fills a hole.
template <class Name>
Value unflatten(Heap& heap, const Word*& next, const Name& name) {
  struct Open {
    Word mark;
    std::size_t first;  // In `parts`.
  };
  boost::container::small_vector<Open, 4> open;
  boost::container::small_vector<Value, 8> parts;
  for (;;) {
    const Word word = *next++;
    Value value = Value::from_bits(word);
    if (has_mark(word, Mark::Indexed) || (has_mark(word, Mark::List) && value.id() > 0)) {
      open.push_back({word, parts.size()});
      continue;
    }
    if (has_mark(word, Mark::List)) value = heap.list({});
    if (has_mark(word, Mark::LargeWhole)) value = heap.whole(static_cast<std::int64_t>(*next++));
    if (has_mark(word, Mark::Hole)) value = Value::name(name(value.id()));
    for (;; open.pop_back()) {
      if (open.empty()) return value;
      parts.push_back(value);
      const auto items = std::span(parts.data(), parts.size()).subspan(open.back().first);
      const bool is_list = has_mark(open.back().mark, Mark::List);
      if (items.size() < (is_list ? static_cast<std::uint32_t>(open.back().mark) : 2)) break;
      value = is_list ? heap.list(items) : Value::name(heap.indexed(items[0].id(), items[1]));
      parts.resize(open.back().first);
    }
  }
}

}  // namespace nupi
