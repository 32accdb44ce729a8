#include "dialects/dialects.hpp"

#include <algorithm>
#include <array>

#include "syntax/parse.hpp"

namespace nupi {
namespace {

constexpr auto kDialects = std::to_array<Dialect>({
    {"pi", "nupi", parse_file},
});

}  // namespace

std::span<const Dialect> dialects() { return kDialects; }

const Dialect* find_dialect(std::string_view name) {
  const auto* found = std::ranges::find(kDialects, name, &Dialect::name);
  return found == kDialects.end() ? nullptr : found;
}

}  // namespace nupi
