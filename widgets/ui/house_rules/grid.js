// Make a table of inputs behave like a spreadsheet.

// One more than the kernel takes, so that it refuses a longer paste and never reads part of one.
const MOST_PASTED = 2_000_001;

function watchGrids(root, call) {
  let anchor = null;
  const place = (cell) => cell.dataset.cell.split(",").map(Number);
  const cellAt = (grid, row, column) => grid.querySelector(`[data-cell="${row},${column}"]`);
  const cellOf = (event) => event.target.closest?.("[data-cell]");
  const gridOf = (cell) => cell.closest("[data-grid]");
  const untouched = (cell) => cell.selectionStart === 0 && cell.selectionEnd === cell.value.length;

  function block(cell) {
    const [[r1, c1], [r2, c2]] = [place(cell), place(anchor?.isConnected ? anchor : cell)];
    const span = (a, b) => Array.from({ length: Math.abs(a - b) + 1 }, (_, n) => Math.min(a, b) + n);
    return span(r1, r2).map((row) => span(c1, c2).map((column) => cellAt(gridOf(cell), row, column)));
  }

  function pick(cell, extend) {
    if (!extend || !anchor?.isConnected || gridOf(anchor) !== gridOf(cell)) anchor = cell;
    for (const old of root.querySelectorAll("[data-picked]")) delete old.dataset.picked;
    if (anchor !== cell) for (const each of block(cell).flat()) if (each) each.dataset.picked = "";
  }

  function go(cell, extend) {
    const from = anchor;
    cell.focus();
    cell.select();
    anchor = from;
    pick(cell, extend);
  }

  root.addEventListener("focusin", (event) => cellOf(event) && pick(event.target, false));
  root.addEventListener("mousedown", (event) => {
    const cell = cellOf(event);
    if (!cell || cell === document.activeElement) return;
    event.preventDefault();
    go(cell, event.shiftKey);
  });

  root.addEventListener("keydown", (event) => {
    const cell = cellOf(event);
    if (!cell) return;
    const command = event.ctrlKey || event.metaKey;
    if (command && /^[zy]$/i.test(event.key) && !cell.typing) {
      event.preventDefault();
      call(event.key.toLowerCase() === "y" || event.shiftKey ? "redo" : "undo", {});
    }
    const whole = untouched(cell);
    const step = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      Enter: [event.shiftKey ? -1 : 1, 0],
      ArrowLeft: (whole || cell.selectionEnd === 0) && [0, -1],
      ArrowRight: (whole || cell.selectionStart === cell.value.length) && [0, 1],
    }[event.key];
    if (!step || command) return;
    event.preventDefault();
    const [row, column] = place(cell);
    const next = cellAt(gridOf(cell), row + step[0], column + step[1]);
    if (!next) cell.blur(); // Commits the last row too.
    go(next ?? cell, event.shiftKey && event.key !== "Enter");
  });

  root.addEventListener("copy", (event) => {
    const cell = cellOf(event);
    if (!cell || anchor === cell) return;
    const quoted = (text) => (/["\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
    // A spreadsheet would run text that starts like a formula.
    const inert = (text) => (/^['=+@-]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text);
    const rows = block(cell).map((row) => row.map((each) => quoted(inert(each?.value ?? ""))).join("\t"));
    event.clipboardData.setData("text/plain", rows.map((row) => `${row}\r\n`).join(""));
    event.preventDefault();
  });

  root.addEventListener("paste", (event) => {
    const cell = cellOf(event);
    const text = event.clipboardData.getData("text/plain");
    const markup = event.clipboardData.getData("text/html");
    // Styles make up most of a web page's table, and the kernel takes only so much.
    const html = /<table\b/i.test(markup) ? markup.replace(/ style="[^"]*"/g, "") : "";
    if (!cell || !(/[\t\n]/.test(text) || html.match(/<t[dh]\b/gi)?.length > 1)) return;
    event.preventDefault();
    const [row, column] = place(block(cell)[0][0]);
    settle(cell);
    call("paste", { grid: gridOf(cell).dataset.grid, row, column, text: text.slice(0, MOST_PASTED), html: html.slice(0, MOST_PASTED) });
  });
}
