#include "syntax/term.hpp"

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

namespace nupi {
namespace {

template <class T>
std::uint32_t append(std::vector<T>& pool, const T& item) {
  pool.push_back(item);
  return static_cast<std::uint32_t>(pool.size() - 1);
}

template <class T>
Slice append(std::vector<T>& pool, std::span<const T> items) {
  const Slice slice{static_cast<std::uint32_t>(pool.size()), static_cast<std::uint32_t>(items.size())};
  pool.insert(pool.end(), items.begin(), items.end());
  return slice;
}

}  // namespace

std::string_view formula_word(ExprKind kind) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"->",     "EX",     "AX",  "EF",      "AF",   "EG",         "AG",           "E",        "A",
       "forall", "exists", "at",  "entered", "can",  "can",        "did",          "count",    "events",
       "mean",   "sum",    "min", "max",     "ever", "first_time", "time_average", "deadlock", "done",
       "steps",  "_"});
  return kWords.at(static_cast<std::size_t>(kind) - static_cast<std::size_t>(ExprKind::Implies));
}

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return boost::hash<std::string_view>{}(text); }
};

struct Symbols::Index : boost::unordered_flat_map<std::string, Symbol, TextHash, std::equal_to<>> {};

Symbols::Symbols() : index_(std::make_unique<Index>()) {}
Symbols::Symbols(const Symbols& other)
    : texts_(other.texts_), index_(std::make_unique<Index>(*other.index_)) {}
Symbols::Symbols(Symbols&& other) noexcept = default;
Symbols::~Symbols() = default;

Symbols& Symbols::operator=(Symbols other) noexcept {
  texts_.swap(other.texts_);
  index_.swap(other.index_);
  return *this;
}

Symbol Symbols::intern(std::string_view text) {
  if (const Symbol known = find(text); known != kNone) return known;
  const Symbol symbol = append(texts_, std::string(text));
  index_->emplace(texts_.back(), symbol);
  return symbol;
}

Symbol Symbols::find(std::string_view text) const {
  const auto found = index_->find(text);
  return found == index_->end() ? kNone : found->second;
}

ProcessId Terms::add(const Process& process) { return append(processes, process); }
ExprId Terms::add(const Expr& expr) { return append(exprs, expr); }
BinderId Terms::add(const Binder& binder) { return append(binders, binder); }
Slice Terms::add_ids(std::span<const std::uint32_t> items) { return append(id_pool, items); }
Slice Terms::add_operators(std::span<const Operator> items) { return append(operator_pool, items); }

}  // namespace nupi
