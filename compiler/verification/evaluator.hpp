#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/explanation/reading.hpp"
#include "compiler/verification/plane_algebra.hpp"

namespace cellc::prover {

/// A rule or a network, ready to be evaluated. A rule is a reading with no obligations.
struct Subject {
  /// `hand_written` gives the meaning of a rule's `External` nodes. A network's have none.
  explicit Subject(Reading read, std::vector<Subject> hand_written = {});

  Reading reading;
  std::vector<Subject> blocks;
  Scopes scopes;
  std::multimap<PlaneId, std::size_t> obligations_at;
};

/// An obligation as a plane that must be off, or else a loop that was not shown to end.
struct Duty {
  Literal plane;
  const Obligation* obligation = nullptr;
};

/// Evaluates plane graphs in a `PlaneAlgebra`. It remembers their loops, so that a later loop that keeps in
/// step with an earlier one gets the same result. The subjects must outlive it.
class Evaluator {
 public:
  /// Loops of up to `most_unrolled` passes are run pass by pass.
  Evaluator(PlaneAlgebra& algebra, std::int64_t most_unrolled)
      : algebra_(algebra), most_unrolled_(most_unrolled) {}

  /// The subject's outputs. They are right if all the `duties` are met.
  std::vector<Literal> evaluate(const Subject& subject, const std::vector<Literal>& inputs);
  const std::vector<Duty>& duties() const { return duties_; }

 private:
  using State = std::vector<Literal>;

  struct Frame {
    const Subject* subject = nullptr;
    std::vector<Literal> inputs;
    std::vector<Literal> planes;
    std::map<PlaneId, State> results;
  };

  struct LoopRun {
    Frame frame;
    PlaneId id = 0;
    State entry;
    std::vector<bool> is_read;  ///< For each variable.
    State exit;
    /// Its pass is in hand, so a loop inside it must not take it for a partner again.
    bool is_partnered = false;

    const node::Loop& loop() const {
      return std::get<node::Loop>(frame.subject->reading.graph.nodes[id].operation);
    }
  };

  /// One pass of some loops side by side, from a state that stands for every state that they reach.
  struct Induction {
    std::vector<State> before;
    std::vector<State> after;
    int first_varying = 0;  ///< A plane with a lower node number is the same in every pass.
    std::vector<Duty> duties;
  };

  struct LoopOutcome {
    std::vector<std::optional<Literal>> exit;
    State next;         ///< Variables that a pass gives one plane end as one plane.
    int unsettled = 0;  ///< Variables that are read, and not known to come to rest.
    std::vector<Duty> duties;
  };

  void evaluate_scope(Frame& frame, const std::vector<PlaneId>& scope);
  void assign(Frame& frame, PlaneId id, Literal value);
  Literal evaluate_local(const Frame& frame, const node::Local& local);
  Literal evaluate_fixed_point(Frame& frame, PlaneId id, const node::FixedPoint& fixed_point);
  Literal evaluate_part(const Frame& frame, const node::Part& part);
  State evaluate_external(const Frame& frame, const node::External& external);

  State evaluate_loop(const Frame& frame, PlaneId id);
  State pass(LoopRun& run, const State& state);
  std::vector<Duty> take_duties_from(std::size_t first);
  Induction induct(const std::vector<LoopRun*>& runs);
  bool may_keep_step(const LoopRun& first, const LoopRun& second) const;
  LoopOutcome outcome_of(const LoopRun& run, Induction induction, const LoopRun* partner);
  std::optional<LoopOutcome> as_fixed_point(LoopRun& run, const Induction& alone);
  std::optional<LoopOutcome> as_fixed_point(LoopRun& run, const State& before, std::size_t variable,
                                            bool negate, PlaneAlgebra::FixedPoint target);

  PlaneAlgebra& algebra_;
  std::int64_t most_unrolled_;
  std::vector<Duty> duties_;
  std::deque<LoopRun> known_loops_;  ///< Those that end, of the passes in hand.
  std::map<std::tuple<std::string, State, int>, Literal> opaque_planes_;
};

}  // namespace cellc::prover
