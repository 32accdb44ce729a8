// A compiled model. It is immutable, so any number of threads may run it.
//
// A *site* is a place in the source where a process waits. A waiting process is a site and the values of the
// variables that are free there. The code between sites is flat register code.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/model.hpp"
#include "program/heap.hpp"
#include "program/instruction.hpp"

namespace nupi {

using SiteId = std::uint32_t;

enum class BranchKind : std::uint8_t { Output, Input, Tau, RatedTau, After, Draw };

// One prefix that a site offers.
struct Branch {
  BranchKind kind = BranchKind::Tau;
  // The process is the same after this branch as before, so it keeps its frame and its offers. That holds for
  // a server, and where one of the parts that follow is a `recurrence`.
  bool stays = false;
  std::uint32_t arity = 0;  // Of an input or an output.
  // Expects the site's variables in its first registers, then the values received.
  Address entry = 0;
  ProcessId prefix = kNone;
  ProcessId recurrence = kNone;  // A call of its own definition with the same arguments, which is left out.
  // At a uniform site, if all that the branch does is to start processes at other such sites: those sites, in
  // Program::yields. Between crowds it is then a chemical reaction, and needs no code.
  std::optional<Slice> yields;
};

enum class SiteKind : std::uint8_t {
  Prefixes,     // A prefix, or a choice of nothing but prefixes.
  Server,       // The replication of one of those. It offers the same for ever, so it needs no copies.
  Replication,  // Any other replication. `entry` unfolds a copy.
  Sequel,       // The right side of a `;`. `entry` starts it.
};

struct Site {
  SiteKind kind = SiteKind::Prefixes;
  bool at_head = false;      // Of `definition`.
  bool idle = false;         // At the head of an idle definition.
  bool at_rest = false;      // When it waits alone: idle, a replication or a bare message.
  bool counted = false;      // At the head of a definition that a property or measure counts.
  bool mixed = false;        // Has an input and an output that might be on one channel.
  bool uniform = false;      // All processes here are alike, so a count can stand for them.
  bool simple = false;       // One input or output, neither counted nor uniform. `entry` is its branch's.
  bool stays = false;        // Of a simple site's branch.
  bool fleeting = false;     // Simple, and does not stay.
  bool is_match = false;     // A false match, as an input that nothing meets. `entry` tries it again.
  std::uint16_t inputs = 0;  // A bit for each branch that is an input.
  Slice variables;           // In Program::variables.
  Slice branches;            // In Program::branches.
  Address entry = 0;
  DefinitionId definition = kNone;
  ProcessId term = kNone;  // What waits here: the prefix, choice or replication, or the right side.
};

struct PublicName {
  Symbol symbol = kNone;
  bool observed = false;
  std::optional<double> rate;
};

// Where an instruction comes from.
struct Origin {
  Span span;
  Symbol declaration = kNone;
};

struct Program {
  std::shared_ptr<const Model> model;
  // As in CompileOptions.
  bool has_environment = false;
  std::vector<DefinitionId> counted;

  std::vector<Instruction> code;
  std::vector<Origin> origins;  // One for each instruction.
  std::vector<Operand> operands;
  std::uint32_t registers = 1;        // The most that any block uses.
  std::uint32_t longest_message = 0;  // Of an output or a draw.

  std::vector<Site> sites;
  std::vector<Branch> branches;
  std::vector<BinderId> variables;
  std::vector<SiteId> yields;

  std::vector<Address> definitions;  // Entries, in the model's order.
  std::vector<Address> queries;      // Entries, in the order of CompileOptions::queries.
  std::vector<bool> reachable;       // For each definition, whether Main can come to it.
  std::optional<Span> reads_now;     // A use of `now` that Main can come to.

  // The model's params come first, in its order. Evaluators start from a copy of the heap.
  std::vector<Value> constants;
  Heap heap;
  std::vector<PublicName> publics;  // By NameId.
  NameId print = kSilent;
  // If Main is a test: the channels, each with an arity, that it takes over from the environment.
  std::vector<std::pair<NameId, std::uint32_t>> heard;

  [[nodiscard]] std::span<const Branch> branches_of(const Site& site) const {
    return std::span(branches).subspan(site.branches.first, site.branches.size);
  }
  [[nodiscard]] std::span<const BinderId> variables_of(const Site& site) const {
    return std::span(variables).subspan(site.variables.first, site.variables.size);
  }
  [[nodiscard]] std::span<const SiteId> yields_of(const Branch& branch) const {
    return std::span(yields).subspan(branch.yields->first, branch.yields->size);
  }
  [[nodiscard]] Span span_of(ProcessId term) const { return model->terms.processes[term].span; }
  [[nodiscard]] const std::string& name_of(DefinitionId definition) const {
    return model->terms.symbols[model->definitions[definition].name];
  }
};

}  // namespace nupi
