// The stores keep exactly what they are given, however they have grown.
#include <random>
#include <thread>

#include "space/searched.hpp"
#include "support/seeds.hpp"

namespace nupi::test {
namespace {

using Multiset = std::map<MoleculeId, std::int32_t>;

Multiset multiset_of(const std::vector<Change>& changes) {
  Multiset multiset;
  for (const auto [molecule, copies] : changes) multiset[molecule] += copies;
  std::erase_if(multiset, [](const auto& entry) { return entry.second == 0; });
  return multiset;
}

std::vector<Change> changes_of(const Multiset& multiset) {
  std::vector<Change> changes;
  for (const auto& [molecule, copies] : multiset) changes.push_back({molecule, copies});
  return changes;
}

TEST_CASE("a multiset has one number, by whatever changes it was reached") {
  Searched searched(model_from_text("def Main = 0"));
  Rests rests(searched.universe);
  for (const std::uint32_t seed : seeds(4)) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    // With a stride of 16 or 256, they all go down one branch at first.
    const MoleculeId stride = 1U << 4 * (seed % 3);
    Multiset present;
    RestId rest = 0;
    for (int round = 0; round < 120; ++round) {
      const bool grows = round % 60 < 25;
      Multiset wanted;
      for (int i = 0; i < 12; ++i) {
        if (grows) wanted[random() % 2000 * stride] = 1 + static_cast<int>(random() % 2);
        if (grows || present.empty()) continue;
        const auto [molecule, copies] = *std::next(present.begin(), std::ssize(present) * i / 12);
        wanted[molecule] = random() % 4 == 0 ? -1 : -copies;
      }
      const RestId before = std::exchange(rest, rests.changed(rest, changes_of(wanted)));
      std::vector<Change> all = changes_of(present);
      for (const Change change : changes_of(wanted)) all.push_back(change);
      present = multiset_of(all);

      std::vector<Change> read;
      rests.read(rest, read);
      REQUIRE(multiset_of(read) == present);
      REQUIRE(rests.changed(0, changes_of(present)) == rest);
      std::vector<Change> difference;
      rests.difference(before, rest, difference);
      REQUIRE(multiset_of(difference) == wanted);
    }
  }
}

TEST_CASE("threads that add the same states, ever wider, agree on their numbers") {
  constexpr std::uint32_t kStates = 30'000;
  constexpr std::uint32_t kBatch = 100;
  // Those of each third differ from the first only in a word that the table does not hold at the start.
  const auto state_for = [](std::uint32_t i) {
    constexpr auto kTops = std::to_array({Bits{0}, Bits{1} << 64U, Bits{1} << 96U});
    return State{kTops.at(i / (kStates / 3)) | i % (kStates / 3)};
  };
  StateTable table;
  std::array<std::vector<StateId>, 3> numbers;
  {
    std::vector<std::jthread> threads;
    threads.reserve(numbers.size());
    for (std::vector<StateId>& all : numbers) {
      threads.emplace_back([&] {
        std::vector<Successor> batch(kBatch);
        std::vector<StateId> ids;
        for (std::uint32_t first = 0; first < kStates; first += kBatch) {
          for (std::uint32_t i = 0; i < kBatch; ++i) batch[i].state = state_for(first + i);
          table.find_all(batch, ids);
          table.add_missing(batch, ids);
          all.insert(all.end(), ids.begin(), ids.end());
        }
      });
    }
  }
  REQUIRE(table.size() == kStates);
  CHECK((numbers[0] == numbers[1] && numbers[0] == numbers[2]));
  std::uint32_t wrong = 0;
  for (std::uint32_t i = 0; i < kStates; ++i)
    wrong += table[numbers[0][i]] != state_for(i) || table.find(state_for(i)) != numbers[0][i] ? 1 : 0;
  CHECK(wrong == 0);
  CHECK(table.find({Bits{1} << 65U}) == kNone);
}

}  // namespace
}  // namespace nupi::test
