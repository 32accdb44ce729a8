// Long lists share their storage. They must still act as separate, interned values.
#include <set>

#include "machine/random.hpp"
#include "program/heap.hpp"
#include "support/catch.hpp"

namespace nupi::test {
namespace {

using Items = std::vector<std::uint64_t>;

// Lists in a heap, each beside a plain copy of what it should hold.
class Lists {
 public:
  explicit Lists(std::uint64_t seed) : random_(seed), kinds_of_item_(seed % 2 == 0 ? 2 : 1000) {
    for (int i = 0; i < 6; ++i) held_.push_back(fresh(random_.below(200)));
  }

  void change_one() {
    Held& target = held_[random_.below(held_.size())];
    const Held other = random_.below(4) == 0 ? held_[random_.below(held_.size())] : fresh(random_.below(4));
    const std::size_t size = target.items.size();
    Held made;
    if (const std::uint64_t how = random_.below(3); how == 0 || size > 400) {
      const std::size_t first = random_.below(std::min<std::size_t>(size, size > 400 ? 300 : 3) + 1);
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
      return std::ranges::equal(heap_.items(held.list), items) && heap_.serial(held.list) == newest &&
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
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Lists lists(seed);
    for (int round = 0; round < 400; ++round) {
      INFO("seed " << seed << ", round " << round);
      lists.change_one();
      if (round % 7 == 0) REQUIRE(lists.collect());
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

}  // namespace
}  // namespace nupi::test
