#include "compiler/synthesis/refusal.hpp"

#include <fmt/core.h>

#include "runtime/support/text.hpp"

namespace cellc::synthesis {

Demands demands_of(const std::vector<WiredGate>& gates) {
  Demands worst;
  for (const WiredGate& gate : gates) {
    worst.robustness = std::min(worst.robustness, robustness(gate));
    worst.weight = std::max(worst.weight, static_cast<double>(heaviest_weight(gate)));
    worst.radius = std::max(worst.radius, radius_of(gate));
    worst.reads = std::max(worst.reads, planes_read(gate, std::numeric_limits<SignalId>::max()));
  }
  return worst;
}

Demands demands_of(const Layer& layer) {
  Demands demands{.radius = layer.radius()};
  for (const auto* couplings : {&layer.feedback, &layer.control}) {
    for (const Coupling& coupling : *couplings) {
      demands.reads += coupling.source == layer.name ? 0 : 1;
      for (const Weight& weight : coupling.matrix.weights())
        demands.weight = std::max(demands.weight, std::abs(weight.value));
    }
  }
  return demands;
}

void require_limits(const Demands& best, const CompileOptions& options, const SourceSpan& span,
                    const std::string& what) {
  std::vector<std::string> faults;
  if (best.robustness < options.min_robustness) {
    faults.push_back(
        fmt::format("a robustness of {:.4g} (--min-robustness {})", best.robustness, options.min_robustness));
  }
  if (options.max_weight && best.weight > *options.max_weight) {
    faults.push_back(fmt::format("a weight of {} (--max-weight {})", best.weight, *options.max_weight));
  }
  if (options.max_radius && best.radius > *options.max_radius) {
    faults.push_back(fmt::format("a radius of {} (--max-radius {})", best.radius, *options.max_radius));
  }
  if (options.max_reads && best.reads > *options.max_reads) {
    faults.push_back(fmt::format("a layer that reads {} (--max-reads {})", counted(best.reads, "plane"),
                                 *options.max_reads));
  }
  if (faults.empty()) return;
  refuse(span, fmt::format("no network was found within the limits: the best for {} has {}", what,
                           join(faults, " and ")));
}

void refuse(const SourceSpan& span, const std::string& message) {
  throw Refusal(span.file ? fmt::format("{}:{}: {}", span.file->name, span.line(), message) : message);
}

}  // namespace cellc::synthesis
