#pragma once

#include <string_view>

namespace cellc {

constexpr std::string_view report_style = R"css(
body { margin: 0 auto; padding: 1.5rem 1.5rem 4rem; max-width: 72rem; color: #1f2630; background: #fff;
       font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.7rem; overflow-wrap: anywhere; }
h2 { margin: 2rem 0 .7rem; padding-bottom: .2rem; font-size: 1.2rem; border-bottom: 1px solid #dde2e8; }
h3 { margin: 0; font: bold 1rem ui-monospace, monospace; overflow-wrap: anywhere; }
p, ul { margin: .4rem 0; overflow-wrap: anywhere; }
.aside, figcaption { color: #566170; font-size: .9rem; }
.wide { overflow-x: auto; }
pre { margin: .5rem 0; padding: .7rem 1rem; overflow: auto; max-height: 32rem; background: #f5f7f9;
      border-radius: 6px; font: 13px/1.5 ui-monospace, monospace; counter-reset: line; }
pre span::before { counter-increment: line; content: counter(line); display: inline-block; width: 2em;
                   margin-right: 1.2em; text-align: right; color: #8a94a2; }
pre .comment { color: #66717f; }
#verdict { margin-top: 1rem; padding: .5rem 1rem; border-left: 5px solid #8a94a2; background: #f5f7f9; }
#verdict.proved { border-color: #1d8a55; background: #ebf7f0; }
#verdict.tested { border-color: #b57a00; background: #fdf6e4; }
#verdict.refuted { border-color: #c8452d; background: #fcefec; }
.row { display: flex; flex-wrap: wrap; gap: .8rem 1.3rem; align-items: flex-start; }
figure { margin: 0; max-width: 100%; }
figcaption { max-width: 20rem; overflow-wrap: anywhere; }
figure canvas, figure img { display: block; max-width: 100%; outline: 1px solid #b0bac8; image-rendering: pixelated; }
figure img[hidden] { display: none; }
.controls { position: sticky; top: 0; display: flex; gap: 1rem; align-items: center; padding: .5rem 0; background: #fff; }
.controls input { flex: 1; min-width: 0; }
.controls button { width: 4.5rem; padding: .25rem; font: inherit; }
.controls output { min-width: 8rem; font-variant-numeric: tabular-nums; }
article { max-width: 100%; box-sizing: border-box; padding: .7rem 1rem; border: 1px solid #dde2e8; border-radius: 6px; }
article:target { border-color: #2563c8; }
table { border-collapse: collapse; margin: auto; font: 13px ui-monospace, monospace; }
figure.wide figcaption { text-align: center; }
td { min-width: 1.9em; height: 2.2em; padding: 0 .2em; text-align: center; border: 1px solid #dde2e8; }
td.zero { color: #8a94a2; }
meter { width: 6rem; }
.graph text { text-anchor: middle; font: 13px ui-monospace, monospace; fill: #1f2630; }
.graph rect { fill: #f5f7f9; stroke: #8a94a2; }
.graph .layer rect { fill: #eaf1fc; stroke: #2563c8; }
.graph .output rect { stroke-width: 3; }
.graph .link path { fill: none; stroke: #566170; stroke-width: 1.4; }
.graph .load path { stroke-dasharray: 5 4; }
.graph .back path { stroke: #c8452d; }
.graph marker path { fill: #566170; }
)css";

/// A track's frames lie one below the other in its hidden image, and its canvas shows one of them.
constexpr std::string_view report_script = R"js(
addEventListener("load", () => {
  const slider = document.getElementById("slider");
  if (!slider) return;
  const button = document.getElementById("play");
  const captions = slider.dataset.captions.split(",");
  let timer = null;

  function show() {
    document.getElementById("clock").textContent = captions[slider.value];
    for (const canvas of document.querySelectorAll("canvas")) {
      canvas.getContext("2d").drawImage(canvas.nextElementSibling, 0, -slider.value * canvas.height);
    }
  }
  function stop() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }
  function play() {
    if (slider.value === slider.max) slider.value = 0;
    show();
    button.textContent = "Pause";
    timer = setInterval(() => {
      slider.stepUp();
      show();
      if (slider.value === slider.max) stop();
    }, Math.max(60, Math.min(500, 3000 / captions.length)));
  }

  slider.addEventListener("input", () => { stop(); show(); });
  button.addEventListener("click", () => timer === null ? play() : stop());
  show();
});
)js";

}  // namespace cellc
