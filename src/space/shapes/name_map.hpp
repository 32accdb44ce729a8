#pragma once

#include "machine/machine.hpp"

namespace nupi {

// The private names and sequences of a machine, by the numbers that particles know them by.
class NameMap {
 public:
  void clear();
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(things_.size()); }
  // Numbers the thing if it has no number yet.
  std::uint32_t number_of_name(NameId name) { return number(by_name_, name); }
  std::uint32_t number_of_sequence(ScopeId scope) { return number(by_scope_, scope); }
  // The NameId or ScopeId with this number, or kNone.
  [[nodiscard]] std::uint32_t thing(std::uint32_t number) const {
    return number < size() ? things_[number] : kNone;
  }
  void reserve(std::uint32_t numbers) { things_.resize(std::max(size(), numbers), kNone); }
  void set_name(std::uint32_t number, NameId name) { set(by_name_, number, name); }
  void set_sequence(std::uint32_t number, ScopeId scope) { set(by_scope_, number, scope); }

 private:
  std::uint32_t number(std::vector<std::uint32_t>& numbers, std::uint32_t thing);
  void set(std::vector<std::uint32_t>& numbers, std::uint32_t number, std::uint32_t thing);

  std::vector<std::uint32_t> things_;
  std::vector<std::uint32_t> by_name_;
  std::vector<std::uint32_t> by_scope_;
};

}  // namespace nupi
