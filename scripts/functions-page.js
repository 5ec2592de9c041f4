// Writes the tables of docs/functions.md from src/reference. The text between them is kept as it is.
const { TABLES } = require("#reference");

const GENERATED = /<!-- generated: (\w+) -->.*?<!-- end -->/gs;

function withTables(page) {
  return page.replace(GENERATED, (_, name) => {
    if (!TABLES[name]) throw new Error(`docs/functions.md asks for the table "${name}", which src/reference lacks.`);
    return `<!-- generated: ${name} -->\n\n${tableOf(TABLES[name])}\n\n<!-- end -->`;
  });
}

function cellsOf({ usage, isOnlyHere, summary, example }) {
  const cells = [
    `\`${usage}\`${isOnlyHere ? " †" : ""}`,
    summary,
    `\`${example.expression}\``,
    `\`${example.result}\``,
  ];
  return cells.map((cell) => cell.replaceAll("|", "\\|"));
}

/** The columns are padded as Prettier pads them. */
function tableOf(entries) {
  const head = ["Use", "Meaning", "Example", "Result"];
  const rows = entries.map(cellsOf);
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((cells) => cells[column].length)));
  const rule = widths.map((width) => "-".repeat(width));
  const lineOf = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [head, rule, ...rows].map(lineOf).join("\n");
}

module.exports = { withTables };
