// Narrow the list of commands to those that have every typed word, and step through it with the arrow keys.

function narrowCommands(field, step = 0) {
  const words = field.value.toLowerCase().split(/\s+/);
  const all = [...field.closest(".commands").querySelectorAll("li > button")];
  for (const button of all) button.hidden = !words.every((word) => button.textContent.toLowerCase().includes(word));
  const shown = all.filter((button) => !button.hidden);
  const begins = (button) => button.textContent.toLowerCase().startsWith(words[0]);
  const at = Math.max(0, shown.indexOf(shown.find((button) => "picked" in button.dataset) ?? shown.find(begins)));
  const picked = shown.at((at + step) % shown.length);
  for (const button of all) button.toggleAttribute("data-picked", button === picked);
  picked?.scrollIntoView({ block: "nearest" });
  return picked;
}

// Every panel loads this module, and one listener serves them all.
if (!window.refereeCommands) {
  window.refereeCommands = true;
  document.addEventListener("input", ({ target }) => {
    if (!target.matches?.(".rw .commands input")) return;
    delete target.closest(".commands").querySelector("[data-picked]")?.dataset.picked;
    narrowCommands(target);
  });
  const onKey = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || !event.target.matches?.(".rw .commands input")) return;
    event.preventDefault();
    // With nothing typed or picked, a stray Enter must not take a turn.
    if (!step && !event.target.value.trim() && !event.target.closest(".commands").querySelector("[data-picked]")) return;
    const picked = narrowCommands(event.target, step);
    if (!step) picked?.click();
  };
  document.addEventListener("keydown", onKey, true);
}
