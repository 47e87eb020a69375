// Every table copies as Markdown, as it stands on the page.

const COPY_LABEL = "Copy as Markdown";

function offerCopying(html) {
  for (const table of html.querySelectorAll("table")) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "copy-table", textContent: COPY_LABEL });
    table.createCaption().append(button);
  }
}

function wordsIn(node) {
  if (node.nodeType !== 1) return node.textContent;
  if (node.matches(".unseen, kbd, datalist, [hidden], [type=hidden]")) return "";
  // A button that is a cell's name stays. One that does something to its row goes.
  if (node.matches("button") && !node.closest("th") && !node.matches("[aria-pressed], .link")) return "";
  if (node.matches("[type=checkbox]")) return node.checked ? " yes " : "";
  if (node.matches("select")) return ` ${node.selectedOptions[0]?.textContent ?? ""} `;
  if (node.matches("input, textarea")) return ` ${node.value || (node.closest(".number") ? node.placeholder : "")} `;
  const words = [...node.childNodes].map(wordsIn).join("");
  if (node.matches("small")) return words.trim() && ` (${words.trim()}) `;
  return node.matches("b, i, em, strong") ? words : ` ${words} `;
}

function asMarkdown(table) {
  const text = (cell) => wordsIn(cell).replace(/\s+/g, " ").trim().replace(/[\\`*_[\]<>#|$&~]/g, "\\$&");
  const rows = [...table.rows].map((row) => [...row.cells].flatMap((cell) => [text(cell), ...Array(cell.colSpan - 1).fill("")]));
  const used = [...Array(Math.max(0, ...rows.map((row) => row.length))).keys()].filter((n) => rows.some((row) => row[n]));
  const lines = rows.map((row) => used.map((n) => row[n] ?? ""));
  lines.splice(1, 0, used.map(() => "---"));
  return lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

function copyTable({ target: button }) {
  if (!button.matches(".copy-table")) return;
  // Unlike navigator.clipboard, this also works on a page that is served over plain HTTP.
  const write = (event) => {
    event.clipboardData.setData("text/plain", asMarkdown(button.closest("table")));
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("copy", write, true);
  button.textContent = document.execCommand("copy") ? "Copied ✓" : "The browser refused";
  window.removeEventListener("copy", write, true);
  setTimeout(() => (button.textContent = COPY_LABEL), 1500);
}
