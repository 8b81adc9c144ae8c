// Every fault in how the page's text is laid out, as "kind: text".
({ smallest, scrolls }) => {
  const faults = new Set(), boxes = [], range = document.createRange();
  const report = (kind, text) => faults.add(`${kind}: ${text.trim().slice(0, 60)}`);
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) report("too wide", "the page");

  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const lights = new Map();
  const light = (layers) => {
    if (!lights.has(String(layers))) {
      for (const colour of ["#fff", ...layers]) {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
      }
      const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) =>
        v <= 10 ? v / 3294.6 : ((v / 255 + 0.055) / 1.055) ** 2.4);
      lights.set(String(layers), 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05);
    }
    return lights.get(String(layers));
  };

  // The ink's corners. A line's box is taller than its letters, and a ring's names are turned.
  const corners = ({ x, y, width: w, height: h }, matrix = new DOMMatrix()) =>
    [[0, 0.2], [1, 0.2], [1, 0.8], [0, 0.8]].map(([i, j]) =>
      new DOMPoint(x + i * w, y + j * h).matrixTransform(matrix));
  const apart = (one, other) => [one, other].some((shape) => [0, 1].some((n) => {
    const [dx, dy] = [shape[n + 1].x - shape[n].x, shape[n + 1].y - shape[n].y];
    const [a, b] = [one, other].map((s) => s.map((p) => (p.x * dx + p.y * dy) / Math.hypot(dx, dy)));
    return Math.min(...a) > Math.max(...b) - 0.5 || Math.min(...b) > Math.max(...a) - 0.5;
  }));

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, text = node.data, element = node.parentElement;
    if (!text.trim()) continue;
    const style = getComputedStyle(element), turn = element.getScreenCTM?.();
    const size = parseFloat(style.fontSize) * (turn ? Math.hypot(turn.a, turn.b) : 1);
    if (size === 0 && element.matches(".minor")) continue;
    if (!element.checkVisibility()) { report("hidden", text); continue; }
    if (size < smallest) report("too small", text);

    const above = [];
    for (let at = element; at; at = at.parentElement) above.unshift([at, getComputedStyle(at)]);
    const ground = above.map(([, s]) => s.backgroundColor);
    const ink = turn ? style.fill : style.webkitTextFillColor;
    if (light(ground) / light([...ground, ink]) < 4.5) report("too faint", text);

    range.selectNodeContents(node);
    const lines = [...range.getClientRects()].filter((line) => line.width > 1);
    const shapes = turn ? [corners(element.getBBox(), turn)] : lines.map((line) => corners(line));
    let frames = above.filter(([at, s]) =>
      s.overflowX !== "visible" || at.matches("html, figure, article, td, th, .label, .ring"));
    const scroller = frames.findLastIndex(([, s]) => scrolls && s.overflowX === "auto");
    frames = frames.slice(scroller + 1).map(([at]) => at.getBoundingClientRect());
    for (const shape of shapes) {
      const outside = (f) => shape.some((p) =>
        p.x < f.left - 1 || p.x > f.right + 1 || p.y < f.top - 1 || p.y > f.bottom + 1);
      // A space at the end of a line of a transcript hangs over the edge, and has no ink.
      if (frames.some(outside) && style.whiteSpace !== "pre-wrap") report("clipped", text);
      const ys = shape.map((p) => p.y);
      boxes.push({ shape, node, top: Math.min(...ys), bottom: Math.max(...ys) });
    }

    if (lines.length > 1 && element.closest("table, .label, .legend")) {
      for (const word of text.matchAll(/(?<!\S)[+−(]?[\w.,%]{2,10}\)?(?!\S)/g)) {
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        const parts = [...range.getClientRects()].filter((part) => part.width > 1);
        if (parts.length > 1) report("broken", word[0]);
      }
    }
  }

  boxes.sort((a, b) => a.top - b.top);
  boxes.forEach((box, n) => {
    for (let next = n + 1; boxes[next]?.top < box.bottom; next++) {
      if (boxes[next].node !== box.node && !apart(box.shape, boxes[next].shape))
        report("overlapping", `${box.node.data} | ${boxes[next].node.data}`);
    }
  });

  for (const mark of document.querySelectorAll(".strip .mark svg, .field .mark svg")) {
    if (["x", "y"].some((axis) => Math.abs(parseFloat(mark.getAttribute(axis)) - 50) > 50.1))
      report("off the axis", mark.closest("figure, article").innerText);
  }
  return [...faults];
}
