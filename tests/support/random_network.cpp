#include "machine/random.hpp"
#include "support/random_model.hpp"

namespace nupi::test {

std::string random_network(std::uint32_t seed) {
  Random random(seed);
  const auto one_of = [&](std::initializer_list<std::string_view> texts) {
    return std::string(texts.begin()[random.below(texts.size())]);
  };
  const bool pure = random.below(2) == 0;
  const std::uint64_t species = random.below(4) + 1;
  const auto some_species = [&] { return std::string(1, static_cast<char>('A' + random.below(species))); };

  std::string text = "chan a @ 0.25\nchan b @ 0.5\ndef Main = par i in 1..12: " + some_species();
  text += one_of({"", "", " | after(1.5).(A | after(1).A)", " | par i in 1..3: tau@(i / 7).A"}) + "\n";
  for (const std::string name : {"A", "B", "C", "D"}) {
    text += "def " + name + " = ";
    if (!pure) text += "tau@0.05.print<\"" + name + "\"> + ";
    for (std::uint64_t branch = random.below(3) + 1; branch > 0; --branch) {
      const std::string own_rate = "tau@" + std::to_string(random.below(40) + 1) + "e-1";
      text += one_of({"a<>", "a()", "b<>", "b()", "tau@1", "tau@0", own_rate, own_rate, own_rate});
      text += ".(" + (random.below(5) == 0 ? "0" : some_species());
      text += one_of({"", "", "", " | 0", " | A", pure ? "" : " | tau.B"}) + (branch > 1 ? ") + " : ")\n");
    }
  }
  return text;
}

}  // namespace nupi::test
