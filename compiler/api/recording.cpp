#include "compiler/api/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr int plot_samples = 1400;
constexpr int spacetime_samples = 400;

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
  history.replay(interval, std::nullopt, [&](double time, const std::vector<Plane>& planes) {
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

Plane stack_rows(const std::vector<Plane>& rows) {
  const Size size{size_of(rows[0]).width, static_cast<int>(rows.size())};
  const auto is_gray = [](const Plane& row) { return std::holds_alternative<GrayPlane>(row); };
  if (std::ranges::any_of(rows, is_gray)) {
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

Film record_film(const History& history, const std::vector<std::string>& input_names,
                 const std::vector<Plane>& inputs, const FilmOptions& options) {
  std::vector<std::string> names = input_names;
  names.append_range(history.names);
  std::vector<std::size_t> chosen = choose_planes(names, options.shown);
  // An input that a loop carries on is that plane's first frame.
  std::erase_if(chosen,
                [&](std::size_t i) { return i < inputs.size() && std::ranges::count(names, names[i]) > 1; });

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
  history.replay(interval_for(history, plot_samples), cell,
                 [&](double time, const std::vector<Plane>& planes) {
                   const std::size_t slot =
                       trace.times.size() - (!trace.times.empty() && trace.times.back() == time ? 1 : 0);
                   put_in_slot(trace.times, slot, time);
                   for (std::size_t i = 0; i < chosen.size(); ++i)
                     put_in_slot(trace.layers[i].states, slot, value_at(planes[chosen[i]], {}));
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
    return std::ranges::count(input_names, name) > std::ranges::count(history.names, name);
  });
  return shown;
}

Offset choose_cell(std::optional<Offset> wanted, const Plane& result) {
  const BitPlane bits = to_bits(result);
  if (wanted && !bits.size().contains(*wanted)) {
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
