#include "compiler/formats/cnnsim.hpp"

#include <fmt/core.h>

#include <set>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/step_list.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

Boundary parse_cnnsim_boundary(Words& words) {
  const Word kind = words.next();
  if (kind.text == "ZeroFlux") return Boundary::copy();
  if (kind.text == "Periodic") return Boundary::wrap();
  if (kind.text != "Constant") fail_expecting("'Constant', 'ZeroFlux' or 'Periodic'", kind);
  return Boundary::fixed(words.number("the boundary's value"));
}

std::string format_cnnsim(const SingleTemplate& single) {
  std::string boundary = single.boundary == Boundary::wrap() ? "Periodic" : "ZeroFlux";
  if (single.boundary.is_fixed()) boundary = "Constant " + number_text(single.boundary.value);
  return fmt::format("A\n\t{}\n\nB\n\t{}\n\nZ\n\t{}\n\nC\n\t{}\n",
                     join(row_texts(single.feedback, 1, " "), "\n\t"),
                     join(row_texts(single.control, 1, " "), "\n\t"), number_text(single.bias), boundary);
}

/// Each plane is a shell variable p_NAME, which holds what CNNSim takes for an image: a path, or "@W H
/// value".
constexpr std::string_view cnnsim_functions = R"sh(CNN=${CNN:-CNN}
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
runs=0

# A PNG file gives its width and height in bytes 16 to 23.
side() { od -An -tu1 -j"$2" -N4 "$1" | { read -r a b c d; echo $((((a * 256 + b) * 256 + c) * 256 + d)); }; }
filled="@$(side "$1" 16) $(side "$1" 20)"

same() { [ "$1" = "$2" ] || cmp -s "$1" "$2"; }

# run TEMPLATE STATE INPUT: leaves the output in $out, once twice the time has changed nothing.
run() {
  runs=$((runs + 1))
  out=$work/$runs.png
  duration=10
  "$CNN" -t "$1" -s "$2" -i "$3" -d $duration -o "$out" >/dev/null
  while [ $duration -lt 1000000 ]; do
    mv "$out" "$work/earlier.png"
    duration=$((duration * 2))
    "$CNN" -t "$1" -s "$2" -i "$3" -d $duration -o "$out" >/dev/null
    if same "$out" "$work/earlier.png"; then return; fi
  done
  echo "$1 never settles" >&2
  exit 1
}

# save PLANE PATH: a filled plane has no file until a template that holds its state has run on it.
save() {
  out=$1
  case $1 in @*)
    echo "A 0 0 0 0 1 0 0 0 0 B 0 0 0 0 0 0 0 0 0 Z 0 C ZeroFlux" >"$work/hold"
    run "$work/hold" "$1" "$1"
  esac
  cp "$out" "$2"
}
)sh";

std::string shell_image(const StateSource& source) {
  return std::holds_alternative<double>(source) ? fmt::format("\"$filled {}\"", source_text(source))
                                                : source_text(source, "\"$p_", "\"");
}

std::string shell_load(const step::Load& load) {
  const std::vector<step::Assignment>& assignments = load.assignments;
  if (assignments.size() == 1) {
    return fmt::format("p_{}={}", assignments.front().layer, shell_image(assignments.front().source));
  }
  const auto fetch = [](const step::Assignment& a) {
    return fmt::format("next_{}={}", a.layer, shell_image(a.source));
  };
  const auto store = [](const step::Assignment& a) { return fmt::format("p_{0}=$next_{0}", a.layer); };
  return join_each(assignments, " ", fetch) + "\n" + join_each(assignments, " ", store);
}

LoopText shell_until_stable(const step::UntilStable& loop, int depth) {
  const auto keep = [&](const std::string& name) {
    return fmt::format("  before{0}_{1}=$p_{1}\n", depth, name);
  };
  const auto compare = [&](const std::string& name) {
    return fmt::format(R"(same "$before{0}_{1}" "$p_{1}" && )", depth, name);
  };
  return {"while true; do\n" + join_each(loop.layers, "", keep),
          "  " + join_each(loop.layers, "", compare) + "break\ndone"};
}

std::string cnnsim_script(const TemplateSequence& sequence, const std::filesystem::path& main) {
  const ScriptDialect dialect{
      .settle =
          [&](const step::Settle& stage) {
            const SingleTemplate& single = sequence.template_of(stage);
            return fmt::format("run \"$here\"/{0} \"$p_{1}\" {2}; p_{1}=$out",
                               shell_word(template_path(sequence, single, main, "").filename()), single.layer,
                               shell_image(single.input ? StateSource(*single.input) : 0.0));
          },
      .load = shell_load,
      .repeat = [](const step::Repeat& loop,
                   int) { return LoopText{fmt::format("for _ in $(seq 1 {}); do", loop.passes), "done"}; },
      .until_stable = shell_until_stable,
      .empty_body = ":"};

  const Network& network = sequence.network;
  std::string text = fmt::format(R"(#!/bin/sh
# Runs the templates beside this script in CNNSim. Set CNN to its path. Black is +1.
set -eu
[ $# -eq {} ] || {{ echo "usage: $0 {}" >&2; exit 2; }}
{}
)",
                                 network.inputs.size() + network.outputs.size(), picture_arguments(network),
                                 cnnsim_functions);
  int argument = 0;
  for (const NetworkInput& input : network.inputs)
    text += fmt::format("p_{}=${{{}}}\n", input.name, ++argument);
  for (const Layer& layer : network.layers)
    text += fmt::format("p_{}={}\n", layer.name, shell_image(layer.initial));
  text += "\n" + write_script(network.schedule, dialect) + "\n";
  for (const NetworkOutput& output : network.outputs) {
    text += fmt::format("save \"$p_{}\" \"${{{}}}\"\n", output.layer, ++argument);
  }
  return text;
}

}  // namespace

bool looks_like_cnnsim(const Words& words) {
  const std::string_view first = words.peek().text;
  return first == "A" || first == "B" || first == "Z" || first == "C";
}

StatedTemplate parse_cnnsim(Words& words) {
  // CNNSim takes whatever a file leaves out as zero.
  StatedTemplate stated{.layers = {{.name = template_plane::result}}, .boundary = Boundary::fixed(0)};
  Layer& layer = stated.layers.front();
  std::set<std::string_view> given;
  while (!words.at_end()) {
    if (!looks_like_cnnsim(words)) fail_expecting("'A', 'B', 'Z' or 'C'", words.peek());
    const Word word = words.next();
    if (!given.insert(word.text).second)
      throw SourceError(word.span, fmt::format("'{}' is given twice", word.text));
    if (word.text == "A") layer.feedback.push_back({layer.name, words.matrix(word, 1)});
    if (word.text == "B") layer.control.push_back({template_plane::input, words.matrix(word, 1)});
    if (word.text == "Z") layer.bias = words.number("the bias");
    if (word.text == "C") stated.boundary = parse_cnnsim_boundary(words);
  }
  return stated;
}

Exported export_cnnsim(const Network& network, const ExportOptions& options) {
  const TemplateSequence sequence = to_template_sequence(network, {.name = "CNNSim"});
  Exported exported{.files = template_files(sequence, options.path, "", format_cnnsim)};
  const std::filesystem::path script = script_beside(options.path, ".sh");
  exported.files.push_back({script, cnnsim_script(sequence, options.path)});
  exported.notes.push_back(fmt::format("run it with: CNN=path/to/CNN sh {} {}", shell_word(script),
                                       picture_arguments(sequence.network)));
  if (sequence.is_one_run() && !forgets_initial_state(sequence.network)) {
    exported.notes.push_back(
        fmt::format("the file has no place for its initial state, which is {}: the script sets it",
                    source_text(sequence.templates.front().start, "the image '", "'")));
  }
  return exported;
}

}  // namespace cellc
