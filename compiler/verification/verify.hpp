#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lowering/rule.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

enum class Verdict {
  proved,   ///< On every image of every size for which the rule has an answer, the network gives it.
  tested,   ///< No simulation went wrong, but there is no proof.
  refuted,  ///< A simulation went wrong.
};

std::string to_string(Verdict verdict);

/// Inputs on which the simulated network does not give the expected output.
struct Counterexample {
  std::vector<Plane> inputs;  ///< In the rule's order.
  std::string output;         ///< The rule's name for the output that is wrong.
  Plane expected;
  std::optional<Plane> got;  ///< Nothing if the network never settles.
  std::string origin;        ///< Where the image came from, as in "noise" or "the example at line 7".
  std::string fault;         ///< As in "1 cell of 'holes' is wrong".
};

struct Verification {
  Verdict verdict = Verdict::tested;
  std::vector<std::string> reasons;  ///< What stood in the way of a proof; empty if there is one.
  std::optional<Counterexample> counterexample;
  int images = 0;      ///< Simulated, the examples among them.
  int examples = 0;    ///< Of the rule file.
  int unanswered = 0;  ///< Further images, on which a loop of the rule does not end.
  Size largest;        ///< Of the images.
  /// Set if the generated images ran with longer loops cut to this many passes.
  std::optional<std::int64_t> passes_simulated;
  /// The generated images, but for one, ran with the layers of deep stages settling in turn.
  bool settled_in_turn = false;
  /// It is proved that the network computes the rule if each layer waits until what it reads has settled.
  bool lacks_only_timing = false;
};

/// One plane for each of the rule's inputs.
struct TrialImage {
  std::string origin;
  std::vector<Plane> inputs;
};

struct VerifyOptions {
  std::vector<TrialImage> images;     ///< The user's, simulated before the generated ones.
  std::optional<std::int64_t> steps;  ///< Of a discrete-time network.
  std::uint64_t seed = 0;
};

/// Holds a valid network against a rule, by proof and by simulation. Inputs and outputs pair by name, else by
/// position; an `InputError` says so if they cannot. The result does not depend on the thread count.
Verification verify(const Rule& rule, const Network& network, const VerifyOptions& options = {});

}  // namespace cellc
