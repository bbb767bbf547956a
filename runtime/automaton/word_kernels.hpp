#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/grid/plane.hpp"

namespace cellc::bitwise {

using Word = BitPlane::Word;

/// Kernels work on whole blocks, so a buffer must reach a block past its last word, and a word before its
/// first.
constexpr int block_words = 32;

/// Rows that lie `stride` words apart.
struct RowShape {
  int width = 0;  ///< In cells.
  int stride = 0;
  int rows = 0;
  Boundary::Kind boundary = Boundary::Kind::fixed;
};

/// One operation on a run of words.
struct Instruction {
  void (*run)(const Instruction&, const RowShape&) = nullptr;
  std::array<Word*, 2> out{};
  std::array<const Word*, 3> in{};
  int distance = 0;  ///< Of a shift: from 1 to 63, and at most the width.
  Word edge = 0;     ///< What a shift brings in under a fixed boundary, in every bit.
};

/// The code for this processor.
struct WordKernels {
  using Kernel = decltype(Instruction::run);

  std::array<Kernel, 128> gates;  ///< By half the table, which is even.
  Kernel full_adder;              ///< Parity and majority at once.
  Kernel read_east;
  Kernel read_west;
  /// Copies exactly `count` words, each XORed with `flip`. The two may overlap if `to` is the lower.
  void (*copy)(const Word* from, std::size_t count, Word flip, Word* to);
};

const WordKernels& word_kernels();

/// Zeroed words that start on a cache line, with the slack that kernels need at both ends.
class WordBuffer {
 public:
  explicit WordBuffer(std::size_t count = 0) : words_(count + 3 * block_words) {}

  Word* data() {
    return words_.data() + 16 - reinterpret_cast<std::uintptr_t>(words_.data()) / sizeof(Word) % 8;
  }

 private:
  std::vector<Word> words_;
};

}  // namespace cellc::bitwise
