// What libFuzzer calls. The first argument is --target=NAME, and the second the folder of its corpus.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "fuzz/mutate.hpp"
#include "fuzz/targets.hpp"
#include "support/files.hpp"

namespace {

const nupi::fuzz::Target* chosen_target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const auto targets = nupi::fuzz::targets();
  const auto target = std::ranges::find_if(targets, [&](const nupi::fuzz::Target& known) {
    return *argc > 2 && (*argv)[1] == fmt::format("--target={}", known.name);
  });
  if (target == targets.end()) {
    for (const nupi::fuzz::Target& known : targets) fmt::print("{}\n", known.name);
    std::exit(*argc == 1 ? 0 : 2);
  }
  chosen_target = &*target;
  if (const std::filesystem::path corpus = (*argv)[2]; std::filesystem::is_directory(corpus)) {
    std::size_t number = 0;
    for (const std::string& seed : target->seeds())
      nupi::write_file(corpus / fmt::format("seed-{}", ++number), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target->read({reinterpret_cast<const char*>(data), size});
  return 0;
}

// Weak, since fuzz_tests has no libFuzzer.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(data, size, most);
  const std::string text = nupi::fuzz::mutated({data, data + size}, seed / 3).substr(0, most);
  std::ranges::copy(text, data);
  return text.size();
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
