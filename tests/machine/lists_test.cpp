// Long lists share their storage. They must still act as separate, interned values.
#include <set>

#include "machine/random.hpp"
#include "program/heap.hpp"
#include "support/catch.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

using Items = std::vector<std::uint64_t>;
constexpr std::size_t kLongest = 900;

// Lists in a heap, each beside a plain copy of what it should hold.
class Lists {
 public:
  explicit Lists(std::uint64_t seed) : random_(seed), kinds_of_item_(std::array{1, 2, 1000}[seed % 3]) {
    for (std::uint64_t i = 0; i <= seed % 4; ++i) held_.push_back(fresh(random_.below(kLongest)));
  }

  void change_one() {
    Held& target = held_[random_.below(held_.size())];
    const Held other = random_.below(40) == 0 ? held_[random_.below(held_.size())]
                                              : fresh(random_.below(random_.below(10) == 0 ? 70 : 4));
    const std::size_t size = target.items.size();
    Held made;
    if (const std::uint64_t how = random_.below(3); how == 0 || size > kLongest) {
      const std::size_t first =
          random_.below(std::min<std::size_t>(size, size > kLongest ? kLongest - 200 : 3) + 1);
      const std::size_t count = size - first - random_.below(std::min<std::size_t>(size - first, 2) + 1);
      made = {heap_.slice(target.list, first, count),
              Items(target.items.data() + first, target.items.data() + first + count)};
    } else {
      const auto [left, right] = how == 1 ? std::pair(target, other) : std::pair(other, target);
      made = {heap_.join(left.list, right.list), left.items};
      made.items.insert(made.items.end(), right.items.begin(), right.items.end());
    }
    (random_.below(4) == 0 ? held_[random_.below(held_.size())] : target) = made;
  }

  // Returns whether just the names in the held lists were found.
  bool collect() {
    Buffer<NameId> found;
    std::set<std::uint64_t> names;
    for (const Held& held : held_) {
      heap_.mark(held.list, found);
      std::ranges::copy_if(held.items, std::inserter(names, names.end()),
                           [](std::uint64_t bits) { return Value::from_bits(bits).is_name(); });
    }
    heap_.sweep();
    return found.size() == names.size();
  }

  bool all_right() {
    return std::ranges::all_of(held_, [&](const Held& held) {
      std::vector<Value> items;
      std::uint64_t newest = 0;
      for (const std::uint64_t bits : held.items)
        newest = std::max(newest, heap_.serial(items.emplace_back(Value::from_bits(bits))));
      const std::size_t index = random_.below(items.size() + 1);
      return (index == items.size() || heap_.item(held.list, index) == items[index]) &&
             std::ranges::equal(heap_.items(held.list), items) && heap_.serial(held.list) == newest &&
             heap_.list(items) == held.list;
    });
  }

 private:
  struct Held {
    Value list;
    Items items;
  };

  Held fresh(std::size_t size) {
    std::vector<Value> items;
    Held held;
    while (items.size() < size) {
      const bool name = kinds_of_item_ > 2 && random_.below(8) == 0;
      items.push_back(name ? Value::name(heap_.fresh(0))
                           : Value::small(static_cast<std::int64_t>(random_.below(kinds_of_item_))));
      held.items.push_back(items.back().bits());
    }
    held.list = heap_.list(items);
    return held;
  }

  Random random_;
  std::uint64_t kinds_of_item_;
  Heap heap_{std::make_shared<const Symbols>()};
  std::vector<Held> held_;
};

TEST_CASE("lists that are cut and joined hold what plain copies do, and equal lists are one value") {
  for (const std::uint32_t seed : seeds(12)) {
    Lists lists(seed);
    for (int round = 0; round < 400; ++round) {
      INFO("seed " << seed << ", round " << round);
      lists.change_one();
      if (round % (seed % 12 < 6 ? 7 : 150) == 0) REQUIRE(lists.collect());
      REQUIRE(lists.all_right());
    }
  }
}

TEST_CASE("a queue takes memory in proportion to what passes through it") {
  constexpr std::int64_t kLength = 20'000;
  Heap heap(std::make_shared<const Symbols>());
  Value queue = heap.list({});
  for (std::int64_t i = 0; i < 2 * kLength; ++i) {
    queue = heap.join(queue, heap.list(std::array{Value::small(i)}));
    if (i >= kLength) queue = heap.slice(queue, 1, kLength);
  }
  CHECK(heap.items(queue).front() == Value::small(kLength));
  CHECK(heap.bytes_held() < 1000 * kLength);
}

TEST_CASE("a deep stack, at either end, takes memory in proportion to its pushes") {
  constexpr std::int64_t kPushes = 5000;
  const bool at_front = GENERATE(true, false);
  Heap heap(std::make_shared<const Symbols>());
  Random random(1);
  std::vector<Value> plain(kPushes, Value::small(-1));
  Value stack = heap.list(plain);
  for (std::int64_t i = 0; i < kPushes; ++i) {
    for (; random.below(3) == 0; plain.pop_back()) {
      REQUIRE(heap.item(stack, at_front ? 0 : plain.size() - 1) == plain.back());
      stack = heap.slice(stack, at_front ? 1 : 0, plain.size() - 1);
    }
    const Value top = heap.list(std::array{plain.emplace_back(Value::name(heap.fresh(0)))});
    stack = at_front ? heap.join(top, stack) : heap.join(stack, top);
  }
  CHECK(heap.bytes_held() < 1000 * kPushes);
  if (at_front) std::ranges::reverse(plain);
  const std::span<const Value> middle = std::span(plain).subspan(1000, plain.size() - 2000);
  CHECK(heap.slice(stack, 1000, middle.size()) == heap.list(middle));
  CHECK(heap.list(plain) == stack);
}

}  // namespace
}  // namespace nupi::test
