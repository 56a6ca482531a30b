// Looks at the pages in this document's frames, and writes a line for each fault that it finds.

function* cutOffParts(page) {
  const width = page.documentElement.clientWidth;
  if (page.documentElement.scrollWidth > width) yield "the page scrolls sideways";
  for (const part of page.body.querySelectorAll("*")) {
    const box = part.getBoundingClientRect();
    if (box.width === 0) continue;
    const name = `${part.localName} "${part.textContent.slice(0, 40).replace(/\s/g, " ")}"`;
    const frame = part.ownerSVGElement?.getBoundingClientRect() ??
        {left: 0, right: width, top: -Infinity, bottom: Infinity};
    if (box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 ||
        box.bottom > frame.bottom + 1) {
      yield `${name} leaves its frame`;
    }
    const clips = page.defaultView.getComputedStyle(part).overflowX !== "visible";
    if (clips && !part.closest("svg") && part.scrollWidth > part.clientWidth + 1) {
      yield `${name} hides some of its content`;
    }
  }
}

function* overlappingLabels(page) {
  for (const chart of page.querySelectorAll("svg.chart")) {
    const labels = [...chart.querySelectorAll("text")].map(t => [t, t.getBoundingClientRect()]);
    for (const [k, [label, a]] of labels.entries()) {
      for (const [other, b] of labels.slice(0, k)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > a.height / 3) {
          yield `"${label.textContent}" overlaps "${other.textContent}"`;
        }
      }
    }
  }
}

function* brokenExports(page) {
  for (const figure of page.querySelectorAll("figure")) {
    const saved = ending => {
      const address = figure.querySelector(`a[download$="${ending}"]`)?.href ?? ",";
      return decodeURIComponent(address.slice(address.indexOf(",") + 1));
    };
    const picture = new DOMParser().parseFromString(saved(".svg"), "image/svg+xml");
    const labels = figure.querySelectorAll("text").length;
    if (picture.querySelector("parsererror") || picture.querySelectorAll("text").length <= labels) {
      yield "a chart has no picture to save";
    }
    if (saved(".csv").trim().split("\n").length < 2) yield "a chart has no numbers to save";
  }
}

function* faultsOf(page) {
  const first = page.querySelector("main figure");
  if (!first?.querySelector(".error-bar") || first.getBoundingClientRect().top > 400) {
    yield "no chart with error bars opens the page";
  }
  for (const details of page.querySelectorAll("details")) details.open = true;
  yield* brokenExports(page);
  for (const checked of [false, true]) {
    for (const box of page.querySelectorAll("input")) box.checked = checked;
    yield* cutOffParts(page);
    yield* overlappingLabels(page);
  }
}

addEventListener("load", () => {
  const lines = [];
  for (const frame of document.querySelectorAll("iframe")) {
    for (const fault of new Set(faultsOf(frame.contentDocument))) {
      lines.push(`${frame.name} at ${frame.width}: ${fault}`);
    }
  }
  document.body.replaceChildren(["FAULTS", ...lines, "END"].join("\n"));
});
