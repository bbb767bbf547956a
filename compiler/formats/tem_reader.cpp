// The format has no specification. This follows the files of the CANDY library, where the initial state, the
// boundary and the kind of time stand only in comments.

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "compiler/formats/tem.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::array<std::string_view, 7> tem_keywords{"neighborhood", "neighbourhood", "feedback", "control",
                                                       "current",      "nrlayers",      "layer"};
constexpr std::array<std::string_view, 6> foreign_tem_keywords{
    "nonlin_feedback", "nonlin_control", "nonlin_d", "delay", "delayed_feedback", "delayed_control"};
constexpr int most_tem_layers = 1024;

template <typename Keywords>
bool is_among(const Keywords& keywords, std::string_view word) {
  return std::ranges::contains(keywords, lower_case(word));
}

[[noreturn]] void refuse_keyword(const SourceSpan& place, std::string_view keyword) {
  throw SourceError(place, fmt::format("'{}' is outside equation (6)", keyword),
                    "cellc takes linear templates without delays, which are the same for every cell");
}

/// The text after `%key:` on the first comment line that has it.
std::optional<std::string_view> tem_comment(std::string_view text, std::string_view key) {
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    const std::size_t colon = line.find(':');
    if (!line.starts_with('%') || colon == std::string_view::npos) continue;
    const std::size_t begin = line.find_first_not_of('%');
    if (lower_case(trim(line.substr(begin, colon - begin))) == key) return line.substr(colon + 1);
  }
  return std::nullopt;
}

/// `v`, or `label(v)`.
std::optional<double> labelled_number(std::string_view value, std::string_view label) {
  if (value.starts_with(label)) value = trim(value.substr(label.size()));
  if (value.starts_with('(') && value.ends_with(')')) value = trim(value.substr(1, value.size() - 2));
  return parse_number(value);
}

std::optional<Boundary> stated_boundary(const std::string& value) {
  if (value == "zero-flux" || value == "zeroflux" || value == "zero flux") return Boundary::copy();
  if (value == "periodic" || value == "torus" || value == "toroidal") return Boundary::wrap();
  const std::optional<double> number = labelled_number(value, "fixed");
  return number ? std::optional(Boundary::fixed(*number)) : std::nullopt;
}

/// Pictures are called P, P1, P2 and so on.
bool names_a_picture(const std::string& value) {
  return value.starts_with('p') && value.find_first_not_of("0123456789", 1) == std::string::npos;
}

std::optional<StateSource> stated_initial(const std::string& value, const std::string& input) {
  if (names_a_picture(value)) {
    return names_a_picture(input) && input != value ? template_plane::initial : template_plane::input;
  }
  if (value == "arbitrary") return 0.0;
  const std::optional<double> number = labelled_number(value, "arbitrary");
  return number ? std::optional<StateSource>(*number) : std::nullopt;
}

/// A setting that cannot be understood counts as missing, so that the user is asked for it.
void read_tem_comments(const Words& words, StatedTemplate& stated) {
  const std::string& text = words.file().text;
  const std::string model = lower_case(tem_comment(text, "cnnmodel").value_or(""));
  stated.discrete_time = model.contains("dt-cnn") || model.contains("dtcnn");

  std::map<std::string, std::string> settings;
  for (const std::string_view item : split(tem_comment(text, "setting").value_or(""), ',')) {
    const std::size_t colon = item.find(':');
    if (colon == std::string_view::npos) continue;
    const std::string key = lower_case(trim(item.substr(0, colon)));
    const std::string& value = settings[key] = lower_case(trim(item.substr(colon + 1)));
    if ((key == "biasmap" || key == "fixedstatemap") && value != "-" && !value.empty()) {
      refuse_keyword(words.span_of(trim(item)), key == "biasmap" ? "BiasMap" : "FixedStateMap");
    }
  }
  stated.initial = stated_initial(settings["inistate"], settings["input"]);
  stated.boundary = stated_boundary(settings["boundary"]);
}

class TemParser {
 public:
  explicit TemParser(Words& words) : words_(words) {}

  StatedTemplate run() {
    read_tem_comments(words_, stated_);
    stated_.layers.push_back({.name = template_plane::result});
    while (!words_.at_end()) statement(words_.next());
    if (given_.empty()) {
      throw InputError(fmt::format("'{}' has no 'feedback', 'control' or 'current'", words_.file().name));
    }
    for (const int input : further_inputs_) stated_.inputs.push_back(input_name(input));
    return std::move(stated_);
  }

 private:
  void statement(const Word& word) {
    const std::string keyword = lower_case(word.text);
    if (is_among(foreign_tem_keywords, keyword)) refuse_keyword(word.span, keyword);
    if (keyword == "nrlayers") return count_layers(word);
    if (keyword == "layer") return choose_layer();
    if (keyword == "feedback" || keyword == "control") return add_matrix(word, keyword == "feedback");
    if (keyword == "current") {
      give_once(word, keyword);
      stated_.layers[layer_].bias = words_.number("the current");
    } else if (is_among(tem_keywords, keyword)) {
      radius_ = static_cast<int>(words_.integer("a radius", 0, limits::radius));
    } else {
      fail_expecting("'neighborhood', 'feedback', 'control', 'current', 'nrlayers' or 'layer'", word);
    }
  }

  void count_layers(const Word& word) {
    if (!given_.empty() || stated_.layers.size() > 1) {
      throw SourceError(word.span, "'nrlayers' must stand once, before the templates");
    }
    stated_.layers.resize(words_.integer("a count of layers", 1, most_tem_layers));
    if (stated_.layers.size() == 1) return;
    for (std::size_t i = 0; i < stated_.layers.size(); ++i)
      stated_.layers[i].name = fmt::format("layer{}", i + 1);
  }

  int layer_number() {
    return static_cast<int>(words_.integer("a layer", 1, std::ssize(stated_.layers))) - 1;
  }

  /// Free text may follow, and may hold keywords: "layer 6 - for delayed feedback".
  void choose_layer() {
    layer_ = layer_number();
    Words ahead = words_;
    const std::string_view first = ahead.next().text;
    const std::string_view second = ahead.next().text;
    const bool goes_on = (is_among(tem_keywords, first) || is_among(foreign_tem_keywords, first)) &&
                         (parse_number(second) || lower_case(second) == "from");
    if (!goes_on) words_.skip_line();
  }

  void add_matrix(const Word& word, bool is_feedback) {
    int source = is_feedback ? layer_ : 0;
    if (lower_case(words_.peek().text) == "from") {
      words_.next();
      source = layer_number();
    }
    give_once(word, fmt::format("{} {}", is_feedback, source));
    Layer& layer = stated_.layers[layer_];
    Matrix matrix = words_.matrix(word, radius_);
    if (is_feedback) return layer.feedback.push_back({stated_.layers[source].name, std::move(matrix)});
    if (source > 0) further_inputs_.insert(source);
    layer.control.push_back({input_name(source), std::move(matrix)});
  }

  static std::string input_name(int layer) {
    return layer == 0 ? template_plane::input : fmt::format("{}{}", template_plane::input, layer + 1);
  }

  void give_once(const Word& word, const std::string& what) {
    if (!given_.emplace(layer_, what).second) {
      throw SourceError(word.span, fmt::format("this layer's '{}' is given twice", word.text));
    }
  }

  Words& words_;
  StatedTemplate stated_;
  int layer_ = 0;
  int radius_ = 1;
  std::set<int> further_inputs_;
  std::set<std::pair<int, std::string>> given_;
};

}  // namespace

bool looks_like_tem(const Words& words) {
  return is_among(tem_keywords, words.peek().text) || is_among(foreign_tem_keywords, words.peek().text);
}

StatedTemplate parse_tem(Words& words) {
  return TemParser(words).run();
}

}  // namespace cellc
