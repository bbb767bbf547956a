// After the first two steps only the words that read a change are looked at, so a wave costs its front.

#include "runtime/simulation/sign_iteration.hpp"

#include <fmt/core.h>

#include <utility>

#include "runtime/grid/recurrence.hpp"
#include "runtime/simulation/sign_layer.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/random.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc {
namespace {

class SignIteration {
 public:
  SignIteration(const Wiring& wiring, const std::vector<int>& layers, ArrayState& array)
      : wiring_(wiring), layers_(layers), array_(array), readers_(find_readers(wiring, layers, true)) {}

  /// Apart from the others, because the outputs may still be gray.
  void first_step() {
    wire_sums();
    std::vector<BitPlane> next;
    next.reserve(layers_.size());
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      next.push_back(
          *next_outputs(sums_[i], array_.planes[layers_[i]], discrete() ? Tie::turns_on : Tie::keeps));
    }
    for (std::size_t i = 0; i < layers_.size(); ++i) array_.set_states(layers_[i], std::move(next[i]));
    wire_sums();
    queued_.resize(layers_.size() * outputs(0).words().size());
    for (int layer = 0; layer < std::ssize(layers_); ++layer) {
      for (int y = 0; y < array_.size.height; ++y) {
        for (int word = 0; word < sums_[0].words_per_row; ++word) stale_.push_back({layer, y, word});
      }
    }
  }

  bool at_rest() const { return stale_.empty(); }
  /// Of all the outputs.
  std::uint64_t fingerprint() const { return fingerprint_; }

  void step() {
    stepping_.swap(stale_);
    stale_.clear();
    changes_.resize(stepping_.size());
    share_among_threads(static_cast<int>(stepping_.size()), 25, [this](int begin, int end) {
      for (int i = begin; i < end; ++i) {
        changes_[i] = change_at(stepping_[i]);
        queued_[index_of(stepping_[i])] = 0;
      }
    });
    for (std::size_t i = 0; i < stepping_.size(); ++i) {
      if (changes_[i] != 0) apply(stepping_[i], changes_[i]);
    }
  }

  std::vector<int> restless_layers() const {
    std::vector<int> restless;
    for (std::size_t i = 0; i < stepping_.size(); ++i) {
      if (changes_[i] != 0) restless.push_back(layers_[stepping_[i].layer]);
    }
    sort_unique(restless);
    return restless;
  }

 private:
  bool discrete() const { return wiring_.network().discrete_time; }
  BitPlane& outputs(int layer) { return std::get<BitPlane>(array_.planes[layers_[layer]]); }

  std::size_t index_of(WordPlace place) const { return number_of(place, sums_[0]); }

  void wire_sums() {
    sums_.clear();
    for (const int layer : layers_) {
      sums_.emplace_back(wiring_, array_, layer,
                         discrete() ? wiring_.layer(layer).self_weight() : wiring_.excess_feedback(layer));
    }
  }

  BitPlane::Word change_at(WordPlace place) {
    SignWord sign;
    find_signs(sums_[place.layer], place.y, place.word, {&sign, 1});
    const BitPlane& plane = outputs(place.layer);
    const BitPlane::Word old = plane.row(place.y)[place.word];
    const BitPlane::Word next = discrete() ? ~sign.negative : sign.positive | (old & ~sign.negative);
    return (old ^ next) &
           (place.word + 1 == plane.words_per_row() ? plane.last_word_mask() : ~BitPlane::Word{0});
  }

  void apply(WordPlace place, BitPlane::Word change) {
    BitPlane::Word& word = outputs(place.layer).row(place.y)[place.word];
    const std::uint64_t salt = mix_bits(index_of(place) + 1);
    fingerprint_ ^= mix_bits(word ^ salt) ^ mix_bits(word ^ change ^ salt);
    word ^= change;
    for_each_reader(readers_[place.layer], array_.size, place, change, [&](WordPlace reader) {
      if (std::exchange(queued_[index_of(reader)], 1) == 0) stale_.push_back(reader);
    });
  }

  const Wiring& wiring_;
  const std::vector<int>& layers_;
  ArrayState& array_;
  std::vector<std::vector<Reach>> readers_;
  std::vector<SignLayer> sums_;
  std::vector<WordPlace> stale_;
  std::vector<WordPlace> stepping_;
  std::vector<BitPlane::Word> changes_;
  std::vector<std::uint8_t> queued_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace

void iterate_signs(const Wiring& wiring, const std::vector<int>& layers, ArrayState& array,
                   std::optional<std::int64_t> steps, const std::function<void()>& after_step) {
  if (steps == 0 || layers.empty()) return;
  SignIteration iteration(wiring, layers, array);
  iteration.first_step();
  after_step();
  Recurrence<std::uint64_t> recurrence;
  for (std::int64_t done = 1; done != steps; ++done) {
    iteration.step();
    if (iteration.at_rest()) return;
    after_step();
    if (const auto period = steps ? std::nullopt : recurrence.period(iteration.fingerprint())) {
      throw Refusal(fmt::format("{} never settled: the sign equation cycles with period {}",
                                wiring.quoted_names(iteration.restless_layers()), *period));
    }
    check_interrupt();
  }
}

}  // namespace cellc
