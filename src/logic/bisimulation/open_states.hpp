// The states of a process that faces an environment, and their labelled steps.
//
// A state is a multiset of molecules, as in the closed search, with one more particle for each name that the
// environment knows. Its known names are numbered in their canonical order, and each step says what becomes
// of them, as in Montanari and Pistore's history-dependent automata.
#pragma once

#include "logic/bisimulation/near_misses.hpp"
#include "logic/bisimulation/subjects.hpp"
#include "space/molecules/molecule_store.hpp"
#include "space/shapes/mixer.hpp"
#include "space/states/state.hpp"

namespace nupi::bisimulation {

// The effort of finding a state or a position in its table, whatever its size.
inline constexpr std::uint64_t kLookUpEffort = 10;

struct Transition {
  LabelId label = kSilentLabel;  // An input's values are all new names.
  StateId target = 0;
  std::uint32_t renaming = 0;  // For each known name of the target, the source's name or a new one.
  std::uint32_t input = 0;     // Which of the source's inputs it is, if it takes values.

  auto operator<=>(const Transition&) const = default;
};

// It works steps out, and remembers only the states. Its functions throw RunError, also to refuse a model.
class OpenStates {
 public:
  // See Universe::watchdog.
  OpenStates(const Subjects& subjects, Limits limits, std::function<void()> watchdog);

  // The work done on these states, here and by callers: about 1 for each process or name that is handled.
  // Unlike a count of states, it keeps pace with time when the states grow.
  std::uint64_t effort = 0;
  Labels labels;
  Table<std::uint32_t> renamings;
  Candidates candidates;  // It stays empty under open bisimilarity.

  [[nodiscard]] std::uint32_t size() const { return states_.size(); }
  [[nodiscard]] const std::vector<Knowledge>& knowledge(StateId state) const {
    return kinds_[kinds_of_[state]];
  }
  [[nodiscard]] const Universe& universe() const { return universe_; }
  [[nodiscard]] std::size_t bytes() const;

  // These give their result as the target of a transition. For `start`, the source's names are the free ones.
  Transition start(DefinitionId root);
  // The message's holes are the state's known names or new ones.
  Transition receive(StateId state, std::uint32_t input, FlatValue message);
  // `new_names` has the knowledge of the new names in the value.
  Transition substitute(StateId state, const Equation& equation, std::span<const Knowledge> new_names);
  // Appends the transitions and, under open bisimilarity, the equations that could allow more.
  void expand(StateId state, std::vector<Transition>& transitions, std::vector<Equation>& equations);

  // Its particles, which last until the next call, and each name's number if it is known.
  struct Mixture {
    Particles particles;
    std::vector<Knowledge> knowledge;  // Names past the end of these two are private.
    std::vector<std::uint32_t> numbers;
    std::vector<std::uint32_t> known;  // The names, by their numbers.
  };
  const Mixture& load(StateId state);
  Mixture unfolded(StateId state);

 private:
  using Product = MoleculeStore::Product;
  struct Alone {
    StateId state = kNone;
  };
  // A molecule of a drafted target.
  struct Piece {
    Product product;
    Slice marks;                // Its known names, in `marks_`.
    bool is_bare_name = false;  // A known name that no process holds.
  };

  template <class Work>
  auto explaining_errors(const Work& work);
  [[nodiscard]] Diagnostic refusal(const char* code, std::string message, Span span, Symbol owner) const;
  [[nodiscard]] Diagnostic refusal(const char* code, std::string message, const ShapeOffer& offer) const;

  // open_states.cpp: between states and mixtures.
  std::uint32_t add_known(std::uint32_t name, Knowledge knowledge, std::uint32_t number);
  void to_mixture_names(Words& words, std::span<const Knowledge> new_names);
  void drop_drafts();
  void draft(Transition transition, bool may_have_garbage);
  void commit(std::vector<Transition>& transitions);
  Transition intern(bool may_have_garbage = true);
  void set_target(Transition& transition, std::span<Piece> pieces);
  StateId state_of_products();
  void drop_dead_matches();
  void rewrite(std::uint32_t particle, const Equation& equation);

  // open_steps.cpp: the steps of a mixture.
  void gather_offers();
  void add_step(Transition transition, std::vector<Transition>& transitions);
  void add_silent_steps(std::vector<Transition>& transitions);
  // A process that is a whole state takes each step only once.
  [[nodiscard]] bool may_recur() const { return source_.particles.items.size() > 1; }
  bool is_visible(Meeting offer);
  LabelId send(Meeting output);
  void take_input(Meeting input);
  void find_near_misses(std::vector<Equation>& equations);
  void note_near_miss(std::optional<Equation> equation, const ShapeOffer& offer,
                      std::vector<Equation>& equations);
  void note_comparisons();
  const Words& channel_words(std::uint32_t channel);
  void write_channel(const Particles& particles, Meeting offer, Words& words);
  std::optional<Equation> condition_of(const Mixture& mixture, Meeting match);
  [[nodiscard]] bool is_match(const ShapeOffer& offer) const {
    return universe_.program->sites[offer.site].is_match;
  }

  bool open_;
  Universe universe_;
  Shapes shapes_;
  LocalSteps steps_;
  MoleculeStore store_;
  std::array<ShapeId, 3> markers_{};  // By Knowledge.

  Interner states_;
  Table<Knowledge> kinds_;
  Buffer<std::uint32_t> kinds_of_;  // By state.
  Buffer<Alone> alone_;             // By molecule: the state that has nothing else.
  std::deque<Words> channels_;

  StateId loaded_ = kNone;
  Mixture source_;
  Mixture work_;
  Mixer mixer_;
  std::array<std::vector<Meeting>, 2> offers_;  // Of the source, by Side.
  std::vector<Meeting> matches_;
  Particles molecule_;
  std::vector<Product> products_;
  Words label_;
  Words message_;  // For `take_input`.

  // The transitions whose targets have no numbers yet, each with the end of its pieces.
  std::vector<std::pair<Transition, std::size_t>> drafted_;
  MoleculeStore::Drafts drafts_;
  std::vector<Piece> pieces_;
  std::vector<std::pair<Knowledge, std::uint32_t>> marks_;  // With each name's number in the source.
  std::vector<Knowledge> new_kinds_;
  std::vector<std::uint32_t> renaming_;
};

// A name is taken for any value, so it may fail where a number or a list would not.
template <class Work>
auto OpenStates::explaining_errors(const Work& work) {
  try {
    return work();
  } catch (RunError& error) {
    Diagnostic& diagnostic = error.diagnostic;
    const std::size_t blame = diagnostic.message.find(", but got the name");
    if (blame != std::string::npos && std::ranges::count(work_.knowledge, Knowledge::Received) > 0) {
      diagnostic.code = "received-data";
      diagnostic.message.replace(blame, std::string::npos,
                                 ", but this may be any value, since it comes from the environment");
      diagnostic.notes.push_back(
          {"make the channel private, and add a process that sends the values that matter"});
    } else if (candidates.data_place() && error.fault == Fault::Error) {
      if (diagnostic.code == "wrong-kind") diagnostic.code = "received-data";
      diagnostic.notes.push_back(
          {"the environment sends data too, since what it sends is compared with data here",
           *candidates.data_place()});
    }
    throw;
  }
}

}  // namespace nupi::bisimulation
