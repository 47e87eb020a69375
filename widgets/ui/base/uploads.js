// Files that are dropped on a panel, and the progress of one on its way to the kernel.

function uploadMeter(file) {
  const meter = Object.assign(document.createElement("div"), { className: "rw rw-upload", role: "status" });
  meter.append(`Sending ${file.name} `, Object.assign(document.createElement("progress"), { max: file.size || 1, value: 0 }));
  if (file.size > PIECE) document.body.append(meter);
  return meter;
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
