// While its neighbours hold still, a cell's equation has a closed-form limit: the sign of its sum (equation 5
// of Chua and Shi). In a stage free of races any timing gives the same result, so we may choose the cheapest:
// let one word of cells at a time run for ever, and go on to the words that read it.

#include "runtime/simulation/race_free_stage.hpp"

#include <array>
#include <utility>

#include "runtime/simulation/sign_layer.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

/// Follows a cooperative group's wave through bands of rows. Neighbouring bands never run at once, and a band
/// is higher than any template reaches, so threads share no word that changes.
class Wave {
 public:
  Wave(const Wiring& wiring, const std::vector<int>& layers, ArrayState& array)
      : size_(array.size),
        readers_(find_readers(wiring, layers, true)),
        // An even count keeps the first and last bands of a torus apart.
        bands_(std::max(1, size_.height / band_height / 2 * 2)) {
    for (const int layer : layers) {
      sums_.emplace_back(wiring, array, layer, wiring.excess_feedback(layer));
      outputs_.push_back(&std::get<BitPlane>(array.planes[layer]));
    }
    queued_.resize(layers.size() * outputs_[0]->words().size());
  }

  void note_changes(int layer, const BitPlane& before) {
    for (int y = 0; y < size_.height; ++y) {
      for (int word = 0; word < before.words_per_row(); ++word) {
        const BitPlane::Word changed = before.row(y)[word] ^ outputs_[layer]->row(y)[word];
        if (changed == 0) continue;
        for_each_reader(readers_[layer], size_, {layer, y, word}, changed,
                        [&](WordPlace reader) { post(reader); });
      }
    }
  }

  void run() {
    std::vector<int> running;
    for (int parity = 0; !waiting_[0].empty() || !waiting_[1].empty(); parity = 1 - parity) {
      running.swap(waiting_[parity]);
      waiting_[parity].clear();
      // A few bands with little to start from are most likely a corridor, where threads only cost time.
      const double band_cost = running.size() > 2 ? 10.0 * size_.width : 0;
      share_among_threads(static_cast<int>(running.size()), band_cost, [&](int begin, int end) {
        for (int i = begin; i < end; ++i) drain(running[i]);
      });
      for (const int band : running) {
        for (const WordPlace place : bands_[band].outbox) post(place);
        bands_[band].outbox.clear();
      }
      check_interrupt();
    }
  }

 private:
  static constexpr int band_height = 64;

  struct alignas(128) Band {
    std::vector<WordPlace> stale;
    std::vector<WordPlace> outbox;  ///< Stale words of the bands next to it.
  };

  int band_of(int y) const { return std::min(y / band_height, static_cast<int>(bands_.size()) - 1); }

  std::uint8_t& queued(WordPlace place) { return queued_[number_of(place, sums_[0])]; }

  void post(WordPlace place) {
    if (std::exchange(queued(place), 1) != 0) return;
    const int band = band_of(place.y);
    if (bands_[band].stale.empty()) waiting_[band % 2].push_back(band);
    bands_[band].stale.push_back(place);
  }

  /// Runs a word until it rests, and returns the cells that changed.
  BitPlane::Word settle_word(WordPlace place) {
    BitPlane& plane = *outputs_[place.layer];
    BitPlane::Word& word = plane.row(place.y)[place.word];
    const BitPlane::Word cells =
        place.word + 1 == plane.words_per_row() ? plane.last_word_mask() : ~BitPlane::Word{0};
    const BitPlane::Word start = word;
    for (BitPlane::Word before = ~word; before != word;) {
      SignWord sign;
      find_signs(sums_[place.layer], place.y, place.word, {&sign, 1});
      before = std::exchange(word, (sign.positive | (word & ~sign.negative)) & cells);
    }
    return word ^ start;
  }

  void drain(int index) {
    Band& band = bands_[index];
    while (!band.stale.empty()) {
      const WordPlace place = band.stale.back();
      band.stale.pop_back();
      if (const BitPlane::Word changed = settle_word(place)) {
        const std::size_t older = band.stale.size();
        for_each_reader(readers_[place.layer], size_, place, changed, [&](WordPlace reader) {
          if (band_of(reader.y) != index) return band.outbox.push_back(reader);
          if (std::exchange(queued(reader), 1) != 0) return;
          band.stale.push_back(reader);
          // A wave crosses a row in one step and a word in 64, so words in other rows go first.
          if (reader.y == place.y) std::swap(band.stale.back(), band.stale[older]);
        });
      }
      queued(place) = 0;
    }
  }

  Size size_;
  std::vector<std::vector<Reach>> readers_;
  std::vector<Band> bands_;
  std::vector<SignLayer> sums_;
  std::vector<BitPlane*> outputs_;
  std::vector<std::uint8_t, ZeroedAllocator<std::uint8_t>> queued_;
  std::array<std::vector<int>, 2> waiting_;  ///< Even and odd bands with stale words.
};

/// The array, and the outputs that it had before.
class RaceFreeAttempt {
 public:
  RaceFreeAttempt(const Wiring& wiring, ArrayState& array) : wiring_(wiring), array_(array) {}

  bool settle_group(const CooperativeGroup& group) {
    std::vector<BitPlane> next;
    BitPlane::Word rising = 0;
    BitPlane::Word falling = 0;
    for (std::size_t i = 0; i < group.layers.size(); ++i) {
      const int layer = group.layers[i];
      const auto* outputs = std::get_if<BitPlane>(&array_.planes[layer]);
      if (outputs == nullptr) return false;
      const SignLayer sums(wiring_, array_, layer, wiring_.excess_feedback(layer));
      next.push_back(*next_outputs(sums, array_.planes[layer], Tie::keeps));
      const BitPlane::Word upside_down = group.polarities[i] > 0 ? 0 : ~BitPlane::Word{0};
      for (std::size_t word = 0; word < outputs->words().size(); ++word) {
        const BitPlane::Word before = outputs->words()[word] ^ upside_down;
        const BitPlane::Word after = next.back().words()[word] ^ upside_down;
        rising |= after & ~before;
        falling |= before & ~after;
      }
    }
    if (rising != 0 && falling != 0) return false;

    const std::size_t first = replaced_.size();
    for (std::size_t i = 0; i < group.layers.size(); ++i) replace(group.layers[i], std::move(next[i]));
    Wave wave(wiring_, group.layers, array_);
    for (int i = 0; i < std::ssize(group.layers); ++i) {
      wave.note_changes(i, std::get<BitPlane>(replaced_[first + i].second));
    }
    wave.run();
    return true;
  }

  /// With A(0,0) below 1/R a cell forgets its past, but saturates only if its sum makes up the difference.
  bool settle_gate(int layer) {
    const double excess = wiring_.excess_feedback(layer);
    const SignLayer sums(wiring_, array_, layer, std::max(excess, 0.0), std::max(-excess, 0.0));
    std::optional<BitPlane> next = next_outputs(sums, array_.planes[layer], Tie::fails);
    if (next) replace(layer, std::move(*next));
    return next.has_value();
  }

  void commit() {
    for (const auto& [layer, outputs] : replaced_) array_.deep_states[layer].reset();
  }

  void undo() {
    for (auto& [layer, outputs] : replaced_) array_.planes[layer] = std::move(outputs);
  }

 private:
  void replace(int layer, BitPlane outputs) {
    replaced_.emplace_back(layer, std::exchange(array_.planes[layer], std::move(outputs)));
  }

  const Wiring& wiring_;
  ArrayState& array_;
  std::vector<std::pair<int, Plane>> replaced_;
};

}  // namespace

bool settle_without_races(const Wiring& wiring, const RaceFreeStage& stage, ArrayState& array) {
  RaceFreeAttempt attempt(wiring, array);
  const bool settled =
      std::ranges::all_of(stage.groups,
                          [&](const CooperativeGroup& group) { return attempt.settle_group(group); }) &&
      std::ranges::all_of(stage.gates, [&](int layer) { return attempt.settle_gate(layer); });
  settled ? attempt.commit() : attempt.undo();
  return settled;
}

}  // namespace cellc
