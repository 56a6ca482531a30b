#pragma once

namespace crosslane::tool::page {

inline constexpr const char* style = R"css(
:root { color-scheme: light dark; --page: #f3f5f8; --card: #fff; --ink: #1b2330; --faint: #5d6877;
  --rule: #e1e5eb; --accent: #0072b2; --good: #0a7350; --bad: #c0262d; }
@media (prefers-color-scheme: dark) {
  :root { --page: #10141a; --card: #1a2029; --ink: #e4e8ee; --faint: #9aa5b4; --rule: #303946;
    --accent: #56b4e9; --good: #4cc79a; --bad: #ff7b80; }
}
* { box-sizing: border-box; }
body { max-width: 1400px; margin: 0 auto; padding: 20px clamp(8px, 2vw, 24px); color: var(--ink);
  background: var(--page); font: 14px/1.45 Inter, system-ui, sans-serif; overflow-wrap: anywhere;
  font-variant-ligatures: none; print-color-adjust: exact; }
h1 { margin: 0; font-size: 24px; letter-spacing: -.02em; }
h2 { margin: 0 0 8px; font-size: 19px; }
h3 { margin: 16px 0 4px; font-size: 14px; }
header p { margin: 2px 0; }
header p, footer, small, figcaption, th, dt, sup, .notes, .sources p { color: var(--faint); }
footer, small, .notes { font-size: 12px; }
b { color: var(--ink); font-weight: 600; }
nav { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 10px; }
nav a { padding: 2px 10px; border: 1px solid var(--rule); border-radius: 12px;
  background: var(--card); color: var(--accent); text-decoration: none; }
section { margin: 14px 0; padding: 16px clamp(10px, 2vw, 22px); border: 1px solid var(--rule);
  border-radius: 10px; background: var(--card); }
.run { padding: 0 5px; border-radius: 4px; background: var(--ink); color: var(--card); }
.verdicts { margin: 0 0 14px; padding: 8px 14px; border-left: 3px solid var(--accent);
  background: var(--page); list-style: none; }
.verdicts li + li { margin-top: 3px; }

.figures { display: flex; flex-wrap: wrap; gap: 16px 28px; margin-top: 12px; }
figure { flex: 1 1 460px; min-width: 0; margin: 0; break-inside: avoid; }
figure:has(.chart) { flex-basis: 300px; }
figcaption { margin-bottom: 6px; font-size: 13px; }
svg { stroke-linecap: round; stroke-linejoin: round; }
.chart { display: block; width: 100%; max-width: 580px; fill: var(--faint); font-size: 13px; }
.grid { stroke: var(--rule); }
.swatch { flex: none; width: 32px; height: 12px; margin-right: 6px; }
.name { display: inline-flex; align-items: center; vertical-align: top; }
.ours { font-weight: 600; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 8px; font-size: 13px; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; }
.legend input { margin: 0 5px 0 0; vertical-align: -2px; }

.bars { display: grid; gap: 3px 8px; align-items: center; font-size: 13px; }
.phases { grid-template-columns: fit-content(45%) 1fr max-content; }
.code { grid-template-columns: fit-content(45%) 3fr max-content 2fr max-content; }
.code small { grid-column: span 2; }
.stack, .track { display: flex; height: 13px; overflow: hidden; border-radius: 3px;
  background: var(--page); }
.figure, td { font-variant-numeric: tabular-nums; text-align: right; }
.compile { background: #c3c9d3; }
.upload { background: #f0b53c; }
.kernel { background: #5b4fc4; }
.download { background: #4fb8c4; }
.warm, figure:has(input:not(:checked)) :is(.stack .compile, .cold) { display: none; }
figure:has(input:not(:checked)) .warm { display: block; }

.scrolls { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 13px; white-space: nowrap; }
th, td { padding: 3px 7px; border-bottom: 1px solid var(--rule); }
th { font-weight: 500; text-align: right; }
:is(th, td):first-child { padding-left: 0; text-align: left; }
sup { margin-left: 3px; line-height: 0; }
.status { color: var(--faint); font-weight: 600; }
.ok { color: var(--good); }
.wrong, .failed { color: var(--bad); }
.notes { margin: 6px 0 0; padding-left: 20px; white-space: pre-wrap; }
details { margin-top: 10px; }
summary { color: var(--accent); cursor: pointer; }
.sources { display: grid; grid-auto-flow: column; gap: 14px;
  grid-auto-columns: minmax(min(380px, 90%), 1fr); }
.sources p { min-height: 2.9em; margin: 6px 0 0; font-size: 12px; }
pre, code { font: 12px/1.4 ui-monospace, "DejaVu Sans Mono", monospace; }
/* Reversed, a source opens at its end, where the kernel follows its helper functions. */
pre { display: flex; flex-direction: column-reverse; max-height: 480px; margin: 0; padding: 10px;
  overflow: auto; border-radius: 6px; background: var(--page); }
.written { display: grid; gap: 0 14px;
  grid-template-columns: repeat(auto-fit, minmax(min(540px, 100%), 1fr)); }
.written div { min-width: 0; }
.written pre { display: block; max-height: 300px; }
.machine { display: grid; gap: 0 28px;
  grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr)); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 1px 12px; margin: 0;
  font-size: 13px; }
dd { margin: 0; }
)css";

}  // namespace crosslane::tool::page
