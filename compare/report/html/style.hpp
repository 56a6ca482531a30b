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

.lead { display: flex; flex-wrap: wrap; gap: 14px 36px; align-items: flex-start; }
.lead figure { flex: 0 1 500px; }
.lead .verdicts { flex: 1 1 320px; margin: 0; font-size: 15px; }
.figures { display: grid; gap: 20px 28px; margin-top: 12px;
  grid-template-columns: repeat(auto-fill, minmax(min(340px, 100%), 1fr)); }
.lead + .figures { margin-top: 24px; }
figure { min-width: 0; margin: 0; break-inside: avoid; }
.export { float: right; font-size: 12px; }
.export a { margin-left: 10px; color: var(--accent); }
@media print { .export { display: none; } }
figcaption { margin-bottom: 6px; font-size: 13px; }
figcaption b { display: block; }
svg { stroke-linecap: round; stroke-linejoin: round; }
.chart { display: block; width: 100%; max-width: 520px; fill: var(--faint); font-size: 13px; }
.grid { stroke: var(--rule); }
.ink { fill: var(--ink); }
.error-bar { stroke: var(--ink); }
.swatch { flex: none; width: 32px; height: 12px; margin-right: 6px; }
.name { display: inline-flex; align-items: center; vertical-align: top; }
.ours { font-weight: 600; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 8px; font-size: 13px; }
.phases label { color: var(--faint); font-size: 13px; }
.phases input { margin: 0 5px 0 0; vertical-align: -2px; }
.cold, .phases:has(:checked) .warm { display: none; }
.phases:has(:checked) .cold { display: block; }

.table { container-type: inline-size; overflow-x: auto; }
.figures + .table, .table + .table { margin-top: 10px; }
table { width: 100%; border-collapse: collapse; font-size: 13px; }
th, td { padding: 3px 7px; border-bottom: 1px solid var(--rule); text-align: right;
  overflow-wrap: normal; }
th { font-weight: 500; vertical-align: bottom; }
td { font-variant-numeric: tabular-nums; white-space: nowrap; }
:is(th, td):first-child { min-width: 130px; padding-left: 0; text-align: left; white-space: normal;
  overflow-wrap: anywhere; }
td small { white-space: normal; }
/* A table's box has a font of 2 px for each column. Below 80 px a column, rows become cards. */
@container (max-width: 40em) {
  thead, td:empty { display: none; }
  table, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 7px 0;
    border-bottom: 1px solid var(--rule); }
  td { padding: 0; border: 0; text-align: left; white-space: normal; overflow-wrap: anywhere; }
  td:first-child { flex-basis: 100%; }
  td + td::before { content: attr(data-label); display: block; color: var(--faint);
    font-size: 11px; }
}
sup { margin-left: 3px; line-height: 0; }
.status { color: var(--faint); font-weight: 600; }
.ok { color: var(--good); }
.wrong, .failed { color: var(--bad); }
.notes { margin: 6px 0 0; padding-left: 20px; white-space: pre-wrap; }
details { margin-top: 10px; }
summary { color: var(--accent); cursor: pointer; }
.sources { display: grid; gap: 14px;
  grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr)); }
.sources p { min-height: 2.9em; margin: 6px 0 0; font-size: 12px; }
pre, code { font: 12px/1.4 ui-monospace, "DejaVu Sans Mono", monospace; }
/* Reversed, a source opens at its end, where the kernel follows its helper functions. */
pre { display: flex; flex-direction: column-reverse; max-height: 480px; margin: 0; padding: 10px;
  overflow: auto; border-radius: 6px; background: var(--page); white-space: pre-wrap; }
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
