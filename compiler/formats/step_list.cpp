#include "compiler/formats/step_list.hpp"

#include <fmt/core.h>

#include <limits>
#include <map>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::string_view step_list_mark = "cellc-steps";

class StepListParser {
 public:
  StepListParser(Words& words, const std::function<StatedTemplate(const std::string&)>& read)
      : words_(words), read_(read) {}

  Network run() {
    words_.next();
    network_.schedule = steps(0);
    return std::move(network_);
  }

 private:
  std::vector<Step> steps(int depth) {
    if (depth > limits::nesting) throw SourceError(words_.peek().span, "the loops are nested too deeply");
    std::vector<Step> found;
    while (depth > 0 || !words_.at_end()) {
      const Word word = words_.next();
      if (word.text == "end" && depth > 0) break;
      if (word.text == "input" || word.text == "plane" || word.text == "output") {
        declare(word.text);
      } else {
        found.push_back(step_after(word, depth));
      }
    }
    return found;
  }

  Step step_after(const Word& word, int depth) {
    if (word.text == "run") return {run_template()};
    if (word.text == "load") return {load()};
    if (word.text == "repeat") {
      const std::int64_t passes = words_.integer("a count", 0, std::numeric_limits<std::int64_t>::max());
      return {step::Repeat{passes, steps(depth + 1)}};
    }
    if (word.text != "until_stable") {
      fail_expecting(depth > 0 ? "'run', 'load', 'repeat', 'until_stable' or 'end'"
                               : "'input', 'plane', 'run', 'load', 'repeat', 'until_stable' or 'output'",
                     word);
    }
    step::UntilStable loop;
    while (!words_.at_line_end()) loop.layers.push_back(layer().name);
    loop.steps = steps(depth + 1);
    return {std::move(loop)};
  }

  void declare(std::string_view keyword) {
    const Word word = word_on_line("a name");
    const std::string name(word.text);
    if (keyword == "output") return network_.outputs.push_back({name, layer().name});
    if (network_.find_input(name) || network_.find_layer(name)) {
      throw SourceError(word.span, fmt::format("'{}' is declared twice", name));
    }
    if (keyword == "plane") return network_.layers.push_back({.name = name, .initial = source()});
    const Word kind = word_on_line("'binary' or 'gray'");
    if (kind.text != "binary" && kind.text != "gray") fail_expecting("'binary' or 'gray'", kind);
    network_.inputs.push_back({name, kind.text == "gray" ? PlaneKind::gray : PlaneKind::binary});
  }

  step::Load load() {
    step::Load found;
    while (!words_.at_line_end()) {
      const std::string target = layer().name;
      if (const Word sign = word_on_line("'='"); sign.text != "=") fail_expecting("'='", sign);
      found.assignments.push_back({target, source()});
    }
    return found;
  }

  step::Settle run_template() {
    const SourceSpan place = words_.peek().span;
    Layer& target = layer();
    const Word file = word_on_line("the name of a template file");
    if (file.text.find_first_of("/\\") != std::string_view::npos) {
      fail_expecting("the name of a file beside the step list", file);
    }
    const std::string input = words_.at_line_end() ? "" : plane();
    const std::string use = fmt::format("{} {}", file.text, input);
    const auto [earlier, is_first] = uses_.emplace(target.name, use);
    if (earlier->second != use) {
      throw SourceError(place,
                        fmt::format("'{}' is already run with another template or input", target.name));
    }
    if (is_first) install(read_(std::string(file.text)), target, input, file.span);
    return {{target.name}};
  }

  void install(const StatedTemplate& stated, Layer& target, const std::string& input,
               const SourceSpan& place) {
    if (stated.layers.size() != 1) throw SourceError(place, "a step's template must have one layer");
    if (uses_.size() > 1 && stated.discrete_time != network_.discrete_time) {
      throw SourceError(place, "the templates mix discrete and continuous time");
    }
    network_.discrete_time = stated.discrete_time;
    const Layer& given = stated.layers.front();
    target.bias = given.bias;
    const auto couple = [&](const std::string& source, const Matrix& matrix) {
      if (matrix.weights().empty()) return;
      if (source.empty()) throw SourceError(place, "this template reads an input: name the plane after it");
      if (matrix.radius() > 0) set_boundary(source, stated.boundary, place);
      (network_.find_input(source) ? target.control : target.feedback).push_back({source, matrix});
    };
    if (input == target.name)
      throw SourceError(place, "a template's input must be another plane than its state");
    for (const Coupling& coupling : given.feedback) couple(target.name, coupling.matrix);
    for (const Coupling& coupling : given.control) couple(input, coupling.matrix);
  }

  void set_boundary(const std::string& name, const std::optional<Boundary>& boundary,
                    const SourceSpan& place) {
    if (!boundary) throw SourceError(place, "this template does not give its boundary");
    if (boundaries_.emplace(name, *boundary).first->second != *boundary) {
      throw SourceError(place, fmt::format("an earlier template reads '{}' with another boundary", name));
    }
    const std::optional<int> input = network_.find_input(name);
    (input ? network_.inputs[*input].boundary : network_.layers[*network_.find_layer(name)].boundary) =
        *boundary;
  }

  Word word_on_line(std::string_view what) {
    if (words_.at_line_end()) {
      throw SourceError(words_.here(), fmt::format("expected {} before the end of the line", what));
    }
    return words_.next();
  }

  Layer& layer() {
    const Word word = word_on_line("a plane");
    const std::optional<int> index = network_.find_layer(word.text);
    if (!index) fail_expecting("a name that 'plane' has declared", word);
    return network_.layers[*index];
  }

  std::string plane() {
    return !words_.at_line_end() && network_.find_input(words_.peek().text) ? std::string(words_.next().text)
                                                                            : layer().name;
  }

  StateSource source() {
    return parse_number(words_.peek().text) ? StateSource(words_.number("a number")) : StateSource(plane());
  }

  Words& words_;
  const std::function<StatedTemplate(const std::string&)>& read_;
  Network network_;
  std::map<std::string, std::string> uses_;
  std::map<std::string, Boundary> boundaries_;
};

std::string format_step_list(const TemplateSequence& sequence, const std::filesystem::path& main,
                             std::string_view ending) {
  const ScriptDialect dialect{
      .settle =
          [&](const step::Settle& stage) {
            const SingleTemplate& single = sequence.template_of(stage);
            return fmt::format("run {} {}{}", single.layer,
                               template_path(sequence, single, main, ending).filename().string(),
                               single.input ? " " + *single.input : "");
          },
      .load =
          [](const step::Load& load) {
            return "load " + join_each(load.assignments, "  ", [](const step::Assignment& assignment) {
                     return assignment.layer + " = " + source_text(assignment.source);
                   });
          },
      .repeat = [](const step::Repeat& loop,
                   int) { return LoopText{fmt::format("repeat {}", loop.passes), "end"}; },
      .until_stable = [](const step::UntilStable& loop,
                         int) { return LoopText{"until_stable " + join(loop.layers, " "), "end"}; }};

  std::string text = fmt::format(R"({}
% The templates lie beside this list. Black is +1.
%   plane NAME START       a plane, and the number or input that it starts as
%   run NAME FILE [INPUT]  runs a template until it rests, with NAME as its initial state, and keeps the output in NAME
%   load NAME = SOURCE     copies planes, or fills them with a number, all at once

)",
                                 step_list_mark);
  const Network& network = sequence.network;
  for (const NetworkInput& input : network.inputs) {
    text += fmt::format("input {} {}\n", input.name, input.kind == PlaneKind::gray ? "gray" : "binary");
  }
  for (const Layer& layer : network.layers) {
    text += fmt::format("plane {} {}\n", layer.name, source_text(layer.initial));
  }
  text += "\n" + write_script(network.schedule, dialect) + "\n";
  for (const auto& [name, layer] : network.outputs) text += fmt::format("output {} {}\n", name, layer);
  return text;
}

}  // namespace

bool looks_like_step_list(const Words& words) {
  return words.peek().text == step_list_mark;
}

Network parse_step_list(Words& words, const std::function<StatedTemplate(const std::string& file)>& read) {
  return StepListParser(words, read).run();
}

std::filesystem::path template_path(const TemplateSequence& sequence, const SingleTemplate& single,
                                    const std::filesystem::path& main, std::string_view ending) {
  return sequence.is_one_run() ? main : file_beside(main, fmt::format("_{}{}", single.layer, ending));
}

std::vector<OutputFile> template_files(const TemplateSequence& sequence, const std::filesystem::path& main,
                                       std::string_view ending,
                                       const std::function<std::string(const SingleTemplate&)>& format) {
  std::vector<OutputFile> files;
  if (!sequence.is_one_run()) files.push_back({main, format_step_list(sequence, main, ending)});
  for (const SingleTemplate& single : sequence.templates) {
    files.push_back({template_path(sequence, single, main, ending), format(single)});
  }
  return files;
}

}  // namespace cellc
