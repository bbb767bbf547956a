#include "compiler/api/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/automaton/opened_loop.hpp"

#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr int plot_samples = 1400;
constexpr int spacetime_samples = 400;

/// Takes a rule's last loop on, so many passes at a time.
class LoopStepper {
 public:
  LoopStepper(const Rule& rule, const OpenedLoop& opened, const RunOptions& options)
      : entry_(runner_for(rule, opened.entry, options)),
        advance_(runner_for(rule, opened.advance, options)),
        finish_(runner_for(rule, opened.finish, options)) {}

  /// A position is the inputs, followed by the loop's state.
  std::vector<Plane> start(std::vector<Plane> position) const {
    for (Plane& plane : entry_.run(position).outputs) position.push_back(std::move(plane));
    return position;
  }

  /// Says whether the state has changed.
  bool advance(std::vector<Plane>& position) const {
    std::vector<Plane> state = advance_.run(position).outputs;
    const auto old = position.end() - std::ssize(state);
    const bool changed = !std::equal(state.begin(), state.end(), old);
    std::move(state.begin(), state.end(), old);
    return changed;
  }

  std::vector<Plane> outputs(const std::vector<Plane>& position) const {
    return finish_.run(position).outputs;
  }

 private:
  static Runner runner_for(const Rule& rule, const PlaneGraph& graph, const RunOptions& options) {
    return Runner({.content = Rule{.graph = graph, .hand_written = rule.hand_written, .source = rule.source}},
                  options);
  }

  Runner entry_;
  Runner advance_;
  Runner finish_;
};

/// The passes that change something.
std::int64_t count_passes(const Rule& rule, PlaneId loop, const std::vector<Plane>& inputs) {
  run_rule(rule, inputs);  // It refuses a loop that cycles.
  const LoopStepper stepper(rule, open_loop(rule.graph, loop, 1), {.engine = Engine::ca});
  std::int64_t passes = 0;
  for (std::vector<Plane> position = stepper.start(inputs); stepper.advance(position);) ++passes;
  return passes;
}

/// Indices into `names`.
std::vector<std::size_t> choose_planes(const std::vector<std::string>& names,
                                       const std::vector<std::string>& shown) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; shown.empty() && i < names.size(); ++i) chosen.push_back(i);
  for (const std::string& name : shown) {
    // An output may have its input's name, and is then the one that is meant.
    const auto found = std::find(names.rbegin(), names.rend(), name);
    if (found == names.rend()) {
      throw InputError(fmt::format("there is no '{}' to show; choose among {}", name, join(names, ", ")));
    }
    chosen.push_back(names.rend() - found - 1);
  }
  return chosen;
}

/// The time between `samples` moments that span the history. Steps and generations are whole.
double interval_for(const History& history, int samples) {
  const double interval = history.end / samples;
  return history.clock == "time" && interval > 0 ? interval : std::max(1.0, std::ceil(interval));
}

/// Calls `visit(slot, time, planes)` for slots that count up from 0, one for each `interval` that has a
/// moment. A slot comes again if a later moment belongs there; so the last one ends with the history's end.
template <typename Visit>
void replay_evenly(const History& history, double interval, Visit visit) {
  const Progress progress("recording");
  std::size_t slots = 0;
  double due = 0;
  history.replay(interval, [&](double time, const std::vector<Plane>& planes) {
    if (slots == 0 || time > due + interval * 1e-6) {
      ++slots;
      due = std::ceil(time / interval - 1e-6) * interval;
    } else if (slots == 1 && time > 0) {
      return;  // The start stays.
    }
    visit(slots - 1, time, planes);
    progress.update(history.end > 0 ? time / history.end : 1);
  });
}

template <typename Item>
void put_in_slot(std::vector<Item>& items, std::size_t slot, Item item) {
  items.resize(slot + 1);
  items[slot] = std::move(item);
}

float value_at(const Plane& plane, Offset cell) {
  if (const auto* gray = std::get_if<GrayPlane>(&plane)) return gray->at(cell.dx, cell.dy);
  return std::get<BitPlane>(plane).at(cell.dx, cell.dy) ? 1 : -1;
}

Plane stack_rows(const std::vector<Plane>& rows) {
  const Size size{size_of(rows[0]).width, static_cast<int>(rows.size())};
  const auto is_gray = [](const Plane& row) { return std::holds_alternative<GrayPlane>(row); };
  if (std::any_of(rows.begin(), rows.end(), is_gray)) {
    GrayPlane values(size);
    for (int y = 0; y < size.height; ++y) std::copy_n(to_gray(rows[y]).row(0), size.width, values.row(y));
    return saturate(values);
  }
  BitPlane bits(size);
  for (int y = 0; y < size.height; ++y)
    std::copy_n(std::get<BitPlane>(rows[y]).row(0), bits.words_per_row(), bits.row(y));
  return bits;
}

}  // namespace

History transient_of(const Network& network, const std::vector<Plane>& inputs,
                     const SimulationOptions& options) {
  const bool is_stepped = options.sign_equation || network.discrete_time;
  // A free run ends with what its cells read, each at its own time. That is no moment of the transient.
  const bool ends_in_reading = !options.until && !network.schedule.empty() &&
                               std::holds_alternative<step::FreeRun>(network.schedule.back().action);
  SimulationOptions first_run = options;
  first_run.keep_states = false;
  first_run.observer = [](double, const std::vector<GrayPlane>&) {};
  first_run.observe_every = std::numeric_limits<double>::infinity();
  History history{is_stepped ? "step" : "time", simulate(network, inputs, first_run).time};
  for (const Layer& layer : network.layers) history.names.push_back(layer.name);

  history.replay = [&network, &inputs, first_run, ends_in_reading](double interval,
                                                                   const MomentVisitor& visit) {
    SimulationOptions watched = first_run;
    watched.observe_every = interval;
    std::vector<Plane> held;
    double held_time = 0;
    watched.observer = [&](double time, const std::vector<GrayPlane>& states) {
      if (!held.empty()) visit(held_time, held);
      held.assign(states.begin(), states.end());
      held_time = time;
    };
    simulate(network, inputs, watched);
    if (!ends_in_reading) visit(held_time, held);
  };
  return history;
}

std::optional<History> generations_of(const Rule& rule, const std::vector<Plane>& inputs,
                                      const RunOptions& options) {
  const std::optional<PlaneId> loop = last_loop(rule.graph);
  if (!loop) return std::nullopt;
  const std::optional<std::int64_t> counted_passes =
      std::get<node::Loop>(rule.graph.nodes[*loop].operation).passes;
  const std::int64_t passes = counted_passes ? *counted_passes : count_passes(rule, *loop, inputs);
  History history{"generation", static_cast<double>(passes)};
  for (const GraphOutput& output : rule.graph.outputs) history.names.push_back(output.name);

  history.replay = [rule, &inputs, options, id = *loop, passes](double interval, const MomentVisitor& visit) {
    const std::int64_t stride = std::llround(interval);
    const LoopStepper stepper(rule, open_loop(rule.graph, id, stride), options);
    std::vector<Plane> position = stepper.start(inputs);
    visit(0, stepper.outputs(position));
    for (std::int64_t turn = 1; turn <= passes / stride; ++turn) {
      stepper.advance(position);
      visit(static_cast<double>(turn * stride), stepper.outputs(position));
    }
    if (passes % stride == 0) return;
    LoopStepper(rule, open_loop(rule.graph, id, passes % stride), options).advance(position);
    visit(static_cast<double>(passes), stepper.outputs(position));
  };
  return history;
}

Film record_film(const History& history, const std::vector<std::string>& input_names,
                 const std::vector<Plane>& inputs, const FilmOptions& options) {
  std::vector<std::string> names = input_names;
  names.insert(names.end(), history.names.begin(), history.names.end());
  std::vector<std::size_t> chosen = choose_planes(names, options.shown);
  // An input that a loop carries on is that plane's first frame.
  std::erase_if(chosen, [&](std::size_t i) {
    return i < inputs.size() && std::count(names.begin(), names.end(), names[i]) > 1;
  });

  const Size grid = size_of(inputs.front());
  Film film{grid, options.shrinking(grid, static_cast<int>(chosen.size())), history.clock};
  require_memory(static_cast<double>(grid.cells() * std::ssize(chosen)) * options.frames / film.shrinking /
                     film.shrinking,
                 "this film");
  for (const std::size_t i : chosen) {
    film.tracks.push_back({names[i]});
    if (i < inputs.size()) film.tracks.back().frames = {shade(inputs[i], film.shrinking, options.invert)};
  }
  replay_evenly(history, interval_for(history, options.frames - 1),
                [&](std::size_t slot, double time, const std::vector<Plane>& planes) {
                  // A replay may end a little later than the first run did.
                  slot = std::min<std::size_t>(slot, options.frames - 1);
                  put_in_slot(film.times, slot, time);
                  for (std::size_t i = 0; i < chosen.size(); ++i) {
                    if (chosen[i] < inputs.size()) continue;
                    put_in_slot(film.tracks[i].frames, slot,
                                shade(planes[chosen[i] - inputs.size()], film.shrinking, options.invert));
                  }
                });
  return film;
}

CellTrace record_cell(const History& history, Offset cell, const std::vector<std::string>& shown) {
  const std::vector<std::size_t> chosen = choose_planes(history.names, shown);
  CellTrace trace{cell, history.clock};
  for (const std::size_t i : chosen) trace.layers.push_back({history.names[i]});
  const Progress progress("recording");
  history.replay(interval_for(history, plot_samples), [&](double time, const std::vector<Plane>& planes) {
    const std::size_t slot =
        trace.times.size() - (!trace.times.empty() && trace.times.back() == time ? 1 : 0);
    put_in_slot(trace.times, slot, time);
    for (std::size_t i = 0; i < chosen.size(); ++i)
      put_in_slot(trace.layers[i].states, slot, value_at(planes[chosen[i]], cell));
    progress.update(history.end > 0 ? time / history.end : 1);
  });
  return trace;
}

std::vector<Plane> record_spacetime(const History& history, const std::vector<std::string>& shown) {
  const std::vector<std::size_t> chosen = choose_planes(history.names, shown);
  const double interval = history.clock == "time" ? interval_for(history, spacetime_samples) : 1;
  std::vector<std::vector<Plane>> rows(chosen.size());
  replay_evenly(history, interval, [&](std::size_t slot, double, const std::vector<Plane>& planes) {
    if (slot == 0) {
      require_cells(size_of(planes[0]).width, std::llround(std::min(history.end / interval, 1e18)) + 1,
                    "the space-time diagram");
    }
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const auto* states = std::get_if<GrayPlane>(&planes[chosen[i]]);
      put_in_slot(rows[i], slot, states != nullptr ? saturate(*states) : planes[chosen[i]]);
    }
  });
  std::vector<Plane> diagrams;
  diagrams.reserve(rows.size());
  for (const std::vector<Plane>& each : rows) diagrams.push_back(stack_rows(each));
  return diagrams;
}

std::vector<std::string> without_inputs(std::vector<std::string> shown, const History& history,
                                        const std::vector<std::string>& input_names) {
  std::erase_if(shown, [&](const std::string& name) {
    return std::count(input_names.begin(), input_names.end(), name) >
           std::count(history.names.begin(), history.names.end(), name);
  });
  return shown;
}

Offset choose_cell(std::optional<Offset> wanted, const Plane& result) {
  const BitPlane bits = to_bits(result);
  if (wanted && (wanted->dx >= bits.width() || wanted->dy >= bits.height())) {
    throw InputError(fmt::format("the cell {},{} lies outside the grid of {}: columns and rows count from 0",
                                 wanted->dx, wanted->dy, to_string(bits.size())));
  }
  if (wanted) return *wanted;
  const Offset centre{bits.width() / 2, bits.height() / 2};
  std::optional<Offset> nearest;
  for (int y = 0; y < bits.height(); ++y) {
    for (int x = 0; x < bits.width(); ++x) {
      const Offset away = Offset{x, y} + -centre;
      if (bits.at(x, y) != bits.at(0, 0) && (!nearest || away.radius() < nearest->radius())) nearest = away;
    }
  }
  return centre + nearest.value_or(Offset{});
}

}  // namespace cellc
