#include "runtime/grid/rle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr int states_per_prefix = 24;  // A to X, then pA to pX, and so on.
constexpr int most_states = 255;

void turn_on_run(BitPlane::Word* row, std::int64_t begin, std::int64_t end) {
  for (std::int64_t x = begin; x < end; x = (x | 63) + 1) {
    row[x / 64] |= ~BitPlane::Word{0} >> (64 - std::min<std::int64_t>(end - x, 64)) << (x % 64);
  }
}

class RleReader {
 public:
  RleReader(std::string_view text, std::string_view file_name) : text_(text) { pattern_.name = file_name; }

  Pattern read() && {
    const std::size_t body = read_header();
    // Headers may be missing or too small. Then the first reading only measures.
    for (Size drawn; drawn != Size{static_cast<int>(width_), static_cast<int>(height_)};) {
      require_cells(width_, height_, fmt::format("'{}'", pattern_.name));
      drawn = {static_cast<int>(width_), static_cast<int>(height_)};
      pattern_.states.clear();
      pattern_.states.emplace_back(drawn);
      read_body(body);
    }
    return std::move(pattern_);
  }

 private:
  [[noreturn]] void fail(std::string_view where, std::string_view cause) const {
    throw mistake_at(pattern_.name, text_, where, cause);
  }

  /// Reads comments and the header line, and returns where the cells begin.
  std::size_t read_header() {
    std::size_t at = 0;
    while (at < text_.size()) {
      const std::size_t end = std::min(text_.find('\n', at), text_.size());
      const std::string_view line = trim(text_.substr(at, end - at));
      if (line.starts_with("#CXRLE")) {
        read_position(line);
      } else if (line.starts_with("#r ")) {
        pattern_.rule = trim(line.substr(3));
      } else if (!line.starts_with('#') && line.substr(0, line.find_first_of("$!")).contains('=')) {
        read_settings(line);
      } else if (!line.empty() && line[0] != '#') {
        break;
      }
      at = end + 1;
    }
    return std::min(at, text_.size());
  }

  void read_position(std::string_view line) {
    const std::size_t at = line.find("Pos=");
    if (at == std::string_view::npos) return;
    const std::vector<std::string_view> parts = split(line.substr(at + 4), ',');
    const auto coordinate = [&](std::string_view text) {
      const std::optional<std::int64_t> value = parse_coordinate(split(trim(text), ' ').front());
      if (!value || parts.size() != 2) fail(line, "a position is written as in Pos=-3,12");
      return *value;
    };
    pattern_.corner = Position{coordinate(parts.front()), coordinate(parts.back())};
  }

  /// "x = 3, y = 4, rule = B3/S23:T8,6". The rule comes last, since it may hold commas.
  void read_settings(std::string_view line) {
    for (std::string_view rest = line; !trim(rest).empty();) {
      const std::size_t equals = rest.find('=');
      const std::string key = lower_case(trim(rest.substr(0, equals)));
      if (equals == std::string_view::npos || (key != "x" && key != "y" && key != "rule")) {
        fail(line, "an RLE header is written as in: x = 3, y = 4, rule = B3/S23");
      }
      rest.remove_prefix(equals + 1);
      if (key == "rule") {
        pattern_.rule = trim(rest);
        std::erase(pattern_.rule, ' ');
        if (pattern_.rule.ends_with(',')) pattern_.rule.pop_back();
        return;
      }
      const std::string_view value = rest.substr(0, rest.find(','));
      const std::optional<std::int64_t> side = parse_integer(trim(value));
      if (!side || *side < 0) fail(line, fmt::format("'{}' is not a number of cells", trim(value)));
      (key == "x" ? width_ : height_) = std::max<std::int64_t>(*side, 1);
      rest.remove_prefix(std::min(value.size() + 1, rest.size()));
    }
  }

  void read_body(std::size_t at) {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t count = 0;
    for (; at < text_.size() && text_[at] != '!'; ++at) {
      const char symbol = text_[at];
      if (symbol >= '0' && symbol <= '9') {
        count = 10 * count + (symbol - '0');
        if (count > limits::cells) fail(text_.substr(at), "this count is over the limit of 2^30 cells");
        continue;
      }
      if (symbol == '\n' || symbol == ' ' || symbol == '\t') continue;
      const std::int64_t length = std::max<std::int64_t>(count, 1);
      if (symbol == 'b' || symbol == '.') {
        x += length;
      } else if (symbol == '$') {
        x = 0;
        y += length;
      } else if (symbol == '#') {
        at = std::min(text_.find('\n', at), text_.size());
      } else {
        draw(symbol == 'o' ? 1 : read_state(at), x, y, length);
        x += length;
      }
      count = 0;
    }
  }

  /// As in Golly, a letter from p to y is a live cell unless a capital follows it.
  int read_state(std::size_t& at) const {
    const auto is_capital = [&](std::size_t i) {
      return i < text_.size() && text_[i] >= 'A' && text_[i] <= 'X';
    };
    const char symbol = text_[at];
    if (is_capital(at)) return symbol - 'A' + 1;
    if (symbol < 'p' || symbol > 'y') {
      fail(text_.substr(at),
           fmt::format("'{}' is not a cell: RLE has counts, b (off), o (on), $ (next row) and ! (end)",
                       printable(text_.substr(at, 1))));
    }
    if (!is_capital(at + 1)) return 1;
    const int state = states_per_prefix * (symbol - 'o') + text_[++at] - 'A' + 1;
    if (state > most_states) fail(text_.substr(at), "RLE has no state over 255");
    return state;
  }

  void draw(int state, std::int64_t x, std::int64_t y, std::int64_t length) {
    const Size size = pattern_.size();
    if (x + length > size.width || y >= size.height) {
      width_ = std::max(width_, x + length);
      height_ = std::max(height_, y + 1);
      if (std::max(width_, height_) > limits::cells)
        require_cells(width_, height_, fmt::format("'{}'", pattern_.name));
      return;
    }
    if (state > std::ssize(pattern_.states)) {
      require_memory(static_cast<double>(pattern_.states[0].words().size_bytes()) * state,
                     fmt::format("'{}'", pattern_.name));
      pattern_.states.resize(state, BitPlane(size));
    }
    turn_on_run(pattern_.states[state - 1].row(static_cast<int>(y)), x, x + length);
  }

  std::string_view text_;
  Pattern pattern_;
  std::int64_t width_ = 1;
  std::int64_t height_ = 1;
};

/// Appends runs, in lines of at most 70 characters.
class RunWriter {
 public:
  explicit RunWriter(std::string& text) : text_(text) {}

  /// In a soup nothing about a run can be predicted, so a short one is written without a branch.
  void add(int count, const std::string& symbol) {
    if (count == 0) return;
    char* end = &line_[length_];
    if (count < 10) {
      *end = static_cast<char>('0' + count);
      end += count > 1 ? 1 : 0;
    } else {
      end = std::to_chars(end, line_.end(), count).ptr;
    }
    std::copy_n(symbol.c_str(), 2, end);
    const std::size_t size = end + symbol.size() - &line_[length_];
    if (length_ + size > longest_line) {
      const char* run = &line_[length_];
      end_line();
      std::copy_n(run, size, line_.begin());
    }
    length_ += size;
  }

  void end_line() { text_.append(line_.data(), std::exchange(length_, 0)).push_back('\n'); }

 private:
  static constexpr std::size_t longest_line = 70;

  std::string& text_;
  std::array<char, longest_line + 16> line_{};
  std::size_t length_ = 0;
};

std::vector<std::string> state_symbols(std::size_t live_states) {
  if (live_states == 1) return {"b", "o"};
  if (live_states > most_states) throw InputError("RLE has no state over 255");
  std::vector<std::string> symbols = {"."};
  for (std::size_t i = 0; i < live_states; ++i) {
    symbols.emplace_back(i < states_per_prefix ? 0 : 1, static_cast<char>('o' + i / states_per_prefix));
    symbols.back().push_back(static_cast<char>('A' + i % states_per_prefix));
  }
  return symbols;
}

int state_at(std::span<const BitPlane> states, int x, int y) {
  if (x == states[0].width()) return 0;
  if (states.size() == 1) return int{states[0].at(x, y)};
  int state = 0;
  for (int i = 0; i < std::ssize(states); ++i) {
    if (!states[i].at(x, y)) continue;
    if (state != 0) {
      throw InputError(
          fmt::format("planes {} and {} are both on at column {}, row {}, and an RLE cell has one "
                      "state: write each plane to a file of its own",
                      state, i + 1, x, y));
    }
    state = i + 1;
  }
  return state;
}

/// The cells of word `index` that differ from their western neighbours in some plane.
BitPlane::Word run_starts(std::span<const BitPlane> states, int index, int y) {
  BitPlane::Word starts = 0;
  for (const BitPlane& plane : states) {
    const BitPlane::Word word = index < plane.words_per_row() ? plane.row(y)[index] : 0;
    starts |= word ^ (word << 1U | (index > 0 ? plane.row(y)[index - 1] >> 63U : 0));
  }
  return starts;
}

}  // namespace

Pattern parse_rle(std::string_view text, std::string_view file_name) {
  return RleReader(text, file_name).read();
}

std::string encode_rle(std::span<const BitPlane> states, std::string_view rule,
                       std::optional<Position> corner) {
  const Size size = states[0].size();
  std::string text = corner ? fmt::format("#CXRLE Pos={},{}\n", corner->x, corner->y) : "";
  text += fmt::format("x = {}, y = {}{}{}\n", size.width, size.height, rule.empty() ? "" : ", rule = ", rule);
  const std::vector<std::string> symbols = state_symbols(states.size());
  std::int64_t live = 0;
  for (const BitPlane& plane : states) live += plane.count();
  text.reserve(std::min(3 * live, size.cells()));  // A guess that saves most of the copying as it grows.
  RunWriter runs(text);
  int row_written = 0;
  for (int y = 0; y < size.height; ++y) {
    int begin = 0;
    int state = 0;
    for (int index = 0; index <= size.width / 64; ++index) {
      for (BitPlane::Word starts = run_starts(states, index, y); starts != 0; starts &= starts - 1) {
        const int x = 64 * index + std::countr_zero(starts);
        if (y != row_written) runs.add(y - std::exchange(row_written, y), "$");
        runs.add(x - std::exchange(begin, x), symbols[state]);
        state = state_at(states, x, y);
      }
    }
  }
  runs.add(1, "!");
  runs.end_line();
  return text;
}

}  // namespace cellc
