#include "compiler/presentation/animation.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <utility>

#include "runtime/grid/image_codec.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

constexpr Size screen{1600, 1000};
constexpr int panel_gap = 12;
constexpr int label_height = 20;
constexpr int narrowest_panel = 96;
/// Small grids are magnified to about this.
constexpr int usual_panel_side = 240;

// The palette: grays from black to white, then the rest.
constexpr int palette_size = 64;
constexpr int gray_count = 61;
constexpr std::uint8_t white_index = gray_count - 1;
constexpr std::uint8_t frame_index = gray_count;
constexpr std::uint8_t bar_index = gray_count + 1;
constexpr std::uint8_t unchanged_index = gray_count + 2;

// In hundredths of a second.
constexpr int usual_delay = 6;
constexpr int first_delay = 50;
constexpr int last_delay = 200;

/// The number of columns that lets panels of this shape be largest, and the room that each then has.
std::pair<int, Size> arrange_panels(Size grid, int count) {
  std::pair<int, Size> best;
  double best_scale = 0;
  for (int columns = std::min(count, screen.width / narrowest_panel); columns > 0; --columns) {
    const int rows = (count + columns - 1) / columns;
    const Size room{screen.width / columns, std::max(screen.height / rows, 16)};
    const double scale =
        std::min({1.0 * room.width / grid.width, 1.0 * room.height / grid.height,
                  std::max(1.0, 1.0 * usual_panel_side / std::max(grid.width, grid.height))});
    if (scale > best_scale) best = {(count + rows - 1) / rows, room};
    best_scale = std::max(best_scale, scale);
  }
  return best;
}

/// Indices into the palette.
class Canvas {
 public:
  explicit Canvas(Size size) : size_(size), pixels_(size.cells(), white_index) {}

  Size size() const { return size_; }
  std::uint8_t* row(int y) { return &pixels_[static_cast<std::size_t>(y) * size_.width]; }

  void fill(Offset corner, Size size, std::uint8_t index) {
    for (int y = 0; y < size.height; ++y) std::fill_n(row(corner.dy + y) + corner.dx, size.width, index);
  }

  void paint(Offset corner, const Shades& shades, int zoom, int most_width) {
    for (int y = 0; y < shades.size.height * zoom; ++y) {
      std::uint8_t* pixels = row(corner.dy + y) + corner.dx;
      for (int x = 0; x < std::min(shades.size.width * zoom, most_width); ++x) {
        pixels[x] = (shades.at(x / zoom, y / zoom) * white_index + 127) / 255;
      }
    }
  }

  /// Large type, shrunk, has smooth edges.
  void write(Offset corner, std::string_view text, int most_width) {
    paint(corner, shade(lettering(text.substr(0, most_width / 3)), 3, false), 1, most_width);
  }

 private:
  Size size_;
  std::vector<std::uint8_t> pixels_;
};

/// Draws a film's frames, one over the other.
class Projector {
 public:
  explicit Projector(const Film& film) : film_(film) {
    const Size picture = film.tracks[0].frames[0].size;
    const int count = static_cast<int>(film.tracks.size());
    const auto [columns, room] = arrange_panels(film.grid, count);
    columns_ = columns;
    zoom_ = std::max(1, std::min({usual_panel_side / std::max(picture.width, picture.height),
                                  room.width / picture.width, room.height / picture.height}));
    const Size panel{picture.width * zoom_, picture.height * zoom_};
    pitch_ = {std::max(panel.width, narrowest_panel) + panel_gap, panel.height + label_height + panel_gap};
    canvas_ = Canvas({std::max(columns_ * pitch_.width + panel_gap, usual_panel_side),
                      (count + columns_ - 1) / columns_ * pitch_.height + label_height + panel_gap});
    for (int i = 0; i < count; ++i) {
      canvas_.write(corner_of(i) + Offset{0, -label_height}, film.tracks[i].name, pitch_.width - panel_gap);
      canvas_.fill(corner_of(i) + Offset{-1, -1}, {panel.width + 2, panel.height + 2}, frame_index);
    }
  }

  const Canvas& draw(std::size_t frame) {
    for (int i = 0; i < std::ssize(film_.tracks); ++i) {
      const std::vector<Shades>& frames = film_.tracks[i].frames;
      if (frame < frames.size()) canvas_.paint(corner_of(i), frames[frame], zoom_, pitch_.width);
    }
    const Size bar{canvas_.size().width - 2 * panel_gap, 3};
    const Offset corner{panel_gap, canvas_.size().height - label_height - panel_gap + 2};
    const double share = film_.times.back() > 0 ? film_.times[frame] / film_.times.back() : 1;
    canvas_.fill(corner, {bar.width, label_height + panel_gap - 2}, white_index);
    canvas_.fill(corner, bar, frame_index);
    canvas_.fill(corner, {static_cast<int>(share * bar.width), bar.height}, bar_index);
    canvas_.write(corner + Offset{0, 7}, frame_caption(film_, frame), bar.width);
    return canvas_;
  }

 private:
  Offset corner_of(int track) const {
    return {panel_gap + track % columns_ * pitch_.width, label_height + 4 + track / columns_ * pitch_.height};
  }

  const Film& film_;
  int columns_ = 1;
  int zoom_ = 1;
  Size pitch_;
  Canvas canvas_{{}};
};

void require_gif(int status) {
  if (status != GIF_OK) throw std::runtime_error("the GIF encoder failed");
}

void start_gif(GifFileType* gif, Size size) {
  std::array<GifColorType, palette_size> colours{};
  for (int i = 0; i < gray_count; ++i) {
    const auto level = static_cast<GifByteType>(255 * i / white_index);
    colours[i] = {level, level, level};
  }
  colours[frame_index] = {176, 186, 200};
  colours[bar_index] = {37, 99, 200};
  const ColorMapObject palette{palette_size, GifBitSize(palette_size), false, colours.data()};
  EGifSetGifVersion(gif, true);
  require_gif(EGifPutScreenDesc(gif, size.width, size.height, 8, white_index, &palette));
  const std::array<GifByteType, 3> for_ever = {1, 0, 0};
  require_gif(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  require_gif(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
  require_gif(EGifPutExtensionBlock(gif, for_ever.size(), for_ever.data()));
  require_gif(EGifPutExtensionTrailer(gif));
}

/// Pixels that are as in `shown` become transparent, which packs far better.
void add_gif_frame(GifFileType* gif, Canvas frame, Canvas& shown, int delay) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, delay, unchanged_index};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  require_gif(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  const Size size = frame.size();
  require_gif(EGifPutImageDesc(gif, 0, 0, size.width, size.height, false, nullptr));
  for (int y = 0; y < size.height; ++y) {
    std::uint8_t* now = frame.row(y);
    std::uint8_t* before = shown.row(y);
    for (int x = 0; x < size.width; ++x) {
      if (std::exchange(before[x], now[x]) == now[x]) now[x] = unchanged_index;
    }
    require_gif(EGifPutLine(gif, now, size.width));
  }
}

}  // namespace

int shrinking_for_animation(Size grid, int tracks) {
  return shrinking_to_fit(grid, arrange_panels(grid, tracks).second);
}

std::string encode_animation(const Film& film) {
  const Progress progress("writing the animation");
  std::string bytes;
  const auto append = [](GifFileType* gif, const GifByteType* data, int count) {
    static_cast<std::string*>(gif->UserData)->append(data, data + count);
    return count;
  };
  const auto close = [](GifFileType* gif) { EGifCloseFile(gif, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, append, nullptr), close);
  if (!gif) throw std::bad_alloc();

  Projector projector(film);
  Canvas shown = projector.draw(0);
  shown.fill({}, shown.size(), unchanged_index);
  start_gif(gif.get(), shown.size());
  const std::size_t count = film.times.size();
  // A film of few frames is slowed, so that each can be seen.
  const int delay = std::clamp(static_cast<int>(300 / count), usual_delay, first_delay);
  for (std::size_t frame = 0; frame < count; ++frame) {
    add_gif_frame(gif.get(), projector.draw(frame), shown,
                  frame + 1 == count ? last_delay
                  : frame == 0       ? first_delay
                                     : delay);
    progress.update(static_cast<double>(frame) / static_cast<double>(count));
  }
  gif.reset();
  return bytes;
}

}  // namespace cellc
