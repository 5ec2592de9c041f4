const [WIDTH, LEFT, BAR, ROW] = [720, 130, 16, 56];
const LONGEST = WIDTH - LEFT - 190;

/** An SVG with a pair of bars for each workload. Each pair has its own scale, on which the peer's bar is full. */
export function chartOf(rows, rounded) {
  const label = (x, y, text, anchor = "start") =>
    `<text x="${x}" y="${y}" text-anchor="${anchor}">${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;
  const bar = (y, share, fill, text) =>
    `<rect x="${LEFT}" y="${y}" width="${(share * LONGEST).toFixed(1)}" height="${BAR}" fill="${fill}"/>` +
    label(Math.round(LEFT + share * LONGEST + 6), y + BAR - 4, text);
  const pairs = rows.map(({ measure, ours, other, theirs }, index) => {
    const [y, most] = [44 + index * ROW, Math.max(ours, theirs)];
    return [
      label(LEFT - 10, y + BAR + 5, measure.replace("reconcile ", ""), "end"),
      bar(y, theirs / most, "#9aa5b1", `${other}: ${rounded(theirs)}`),
      bar(y + BAR + 2, ours / most, "#1f6feb", `function-resourcegraph: ${rounded(ours)}`),
    ].join("\n");
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${40 + rows.length * ROW}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    label(LEFT, 24, `${rows[0]?.unit} per reconcile (shorter is better; each pair has its own scale)`),
    ...pairs,
    "</svg>\n",
  ].join("\n");
}
