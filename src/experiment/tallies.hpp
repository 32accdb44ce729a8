// What the patterns of a model's measures have matched in one run.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "experiment/measures.hpp"
#include "machine/machine.hpp"

namespace nupi {

// Of the steps that match a pattern, and the numbers that they sent.
struct EventTally {
  std::uint64_t steps = 0;
  std::uint64_t latest_step = 0;
  long double sum = 0;  // Wide enough for every whole number.
  long double least = 0;
  long double most = 0;
};

class Tallies : public HeadWatcher {
 public:
  Tallies(const Measures& measures, Machine& machine);

  void changed(Part process, std::int32_t change) override;
  void entered(DefinitionId definition, std::span<const Value> arguments);
  // Throws RunError if a value that should be a number is not.
  void sent(NameId channel, std::span<const Value> message);
  // A new frame makes its offers a little later. They are there by the next continuation or the end of the
  // step.
  void made(Frame frame);
  void note_offers() {
    if (!newcomers_.empty()) note_ports();
  }

  // Each takes a place in the list of Measures that holds its kind.
  [[nodiscard]] std::int64_t at_head(std::uint32_t watch) const { return heads_[watch]; }
  [[nodiscard]] const EventTally& events(std::uint32_t watch) const { return events_[watch]; }
  bool on_offer(std::uint32_t watch);

  // The patterns with histories whose tallies have changed since the latest `take_stirred`.
  [[nodiscard]] const std::vector<const WatchedPattern*>& stirred() const { return stirred_; }
  void take_stirred(std::vector<const WatchedPattern*>& into) {
    into.swap(stirred_);
    stirred_.clear();
    ++round_;
  }

 private:
  // The ports on which a `can` may hold: each that has had a new offer since it was last found wanting.
  struct Candidates {
    std::vector<NameId> ports;
    boost::unordered_flat_set<NameId> listed;
  };

  void note_ports();
  [[nodiscard]] bool has_offers(NameId port, const WatchedPattern& watch) const;
  template <class Visit>
  void for_each_head_matched(Frame frame, const Visit& visit) const;
  void count_message(std::uint32_t watch, NameId channel, std::span<const Value> message);
  void count_head(std::uint32_t watch, std::int64_t change);
  void count_step(std::uint32_t watch);
  bool has_values(NameId port, const WatchedPattern& watch);

  const Measures& measures_;
  Machine& machine_;
  std::vector<std::int64_t> heads_;
  std::vector<EventTally> events_;
  std::vector<Candidates> candidates_;
  std::vector<Party> newcomers_;
  std::vector<const WatchedPattern*> stirred_;
  std::uint64_t round_ = 1;
  std::vector<std::uint64_t> head_rounds_;  // In which each was last stirred.
};

}  // namespace nupi
