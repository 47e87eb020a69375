// Files that are dropped on a panel, and the progress of one on its way to the kernel.

const PIECE = 900_000;

// Resolves to why the file did not all arrive, if it did not.
async function sendPieces(file, ask) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [meter, what] = [make("div", { className: "rw rw-upload" }), `Sending ${file.name}`];
  const bar = make("progress", { max: file.size || 1, value: 0, ariaLabel: what });
  const cancel = make("button", { type: "button", textContent: "Cancel" });
  const cancelled = new Promise((resolve) => (cancel.onclick = () => resolve("cancelled")));
  meter.append(make("p", { role: "status", textContent: what }), bar, cancel);
  if (file.size > PIECE) document.body.append(meter);
  try {
    for (let offset = 0; offset < file.size; offset += PIECE) {
      const piece = await file.slice(offset, offset + PIECE).arrayBuffer();
      const stopped = await Promise.race([cancelled, ask({ offset }, [piece]).then(({ problem }) => problem && "cut")]);
      if (stopped) return stopped;
      bar.value = offset + PIECE;
    }
  } catch {
    return "unreadable";
  } finally {
    meter.remove();
  }
}

// In the served page a file may land anywhere, since the browser would otherwise leave the page to show it.
function watchDrops(root, upload) {
  function hear(event) {
    const input = root.querySelector("[data-drop]");
    const meant = document.body.dataset.voila ? root.checkVisibility() : root.contains(event.target);
    if (!input || !meant || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    root.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") upload(input, event.dataTransfer.files[0]);
  }
  const events = ["dragover", "dragleave", "drop"];
  for (const name of events) document.addEventListener(name, hear, true);
  return () => events.forEach((name) => document.removeEventListener(name, hear, true));
}
