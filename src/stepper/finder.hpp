// From records back to the steps of a machine.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "stepper/recorder.hpp"

namespace nupi {

// What was asked cannot be done in this state, and nothing has changed. The message says why.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The value, from its text, that a draw is to give. Throws Refusal if it cannot.
Value drawn_value(Machine& machine, Party party, std::string_view text);

// Serves the machines of one program.
class Finder {
 public:
  // The move that a step's record stands for, whatever values it would send. This lets the move's time pass,
  // and changes nothing else. Throws Refusal.
  Move locate(Machine& machine, const Record& record);

 private:
  std::vector<NameId> ports_for(const Machine& machine, const Record& record);
  std::optional<NameId> find_port(const Machine& machine, const Record& record);
  bool fits(const Machine& machine, Party party, const Role& role);
  template <class Accept>
  bool find_party(const Machine& machine, NameId port, Side side, const Role& role, const Accept& accept);

  Narrator narrator_;
  // Handles are used again and machines are restored, so these are only hints.
  boost::unordered_flat_map<std::string, NameId> ports_;
  std::vector<std::uint8_t> indexed_;
};

}  // namespace nupi
