// workloads/epidemic.pi as one would write it by hand, with nupi's generator: epidemic POPULATION RUNS
// Prints the number of events in all, the mean share that was never infected, and the mean duration.
#include <cstdio>
#include <string>

#include "machine/random.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const long population = std::stol(argv[1]);
  const long runs = std::stol(argv[2]);
  const double contact = 0.3 / static_cast<double>(population);
  long events = 0;
  double spared = 0;
  double time = 0;
  for (long run = 0; run < runs; ++run) {
    nupi::Random random(run);
    long infected = population / 100;
    long susceptible = population - infected;
    for (; infected > 0; ++events) {
      const double infection = contact * static_cast<double>(susceptible * infected);
      const double total = infection + 0.1 * static_cast<double>(infected);
      time += random.exponential() / total;
      if (random.unit() * total < infection) {
        --susceptible;
        ++infected;
      } else {
        --infected;
      }
    }
    spared += static_cast<double>(susceptible) / static_cast<double>(population);
  }
  std::printf("%ld %f %f\n", events, spared / static_cast<double>(runs), time / static_cast<double>(runs));
}
