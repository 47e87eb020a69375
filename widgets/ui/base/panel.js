// Show a panel's HTML, and send its clicks, edits, keys and files to the kernel.

const page = (window.refereePage ??= { lost: false, calls: 0 });

// A page that nbconvert or ipywidgets.embed wrote has the widgets' state in it, and no kernel.
const isExported = () => !document.body.dataset.voila && !!document.querySelector('script[type="application/vnd.jupyter.widget-state+json"]');

function deliver({ file, print }, content) {
  const url = URL.createObjectURL(new Blob([content], { type: print ? "text/html" : "application/octet-stream" }));
  if (print) {
    document.querySelector(".rw-print")?.remove();
    const frame = Object.assign(document.createElement("iframe"), { className: "rw-print", src: url, title: file });
    frame.onload = () => frame.contentWindow.print();
    document.body.append(frame);
  } else {
    Object.assign(document.createElement("a"), { href: url, download: file }).click();
  }
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

const valueOf = (control) => (control.type === "checkbox" ? control.checked : control.value);

function formValues(form) {
  const values = {};
  for (const control of form.querySelectorAll("input[name], select[name], textarea[name]")) {
    if (control.name.endsWith("[]")) (values[control.name.slice(0, -2)] ??= []).push(...[control.value].filter(Boolean));
    else values[control.name] = valueOf(control);
  }
  return values;
}

function pressKey(root, event) {
  const served = document.body.dataset.voila;
  if (event.defaultPrevented || event.altKey || event.repeat || !(served || root.contains(event.target))) return;
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=file])");
  // In Play, a letter is a shortcut even after a list was used: it must not pick another ruleset.
  const free = !typing || event.key === "Escape" || event.target.matches(".status select, .orders select");
  // An empty prompt has no typing to undo, so Undo and Redo keep their keys.
  if (!free && !("keys" in event.target.dataset && !event.target.value)) return;
  const command = event.ctrlKey || event.metaKey;
  const key = (command ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "") + event.key.toLowerCase();
  const match = [...root.querySelectorAll(free ? "[data-key]" : "[data-key~='ctrl+z'], [data-key~='ctrl+y']")].findLast(
    (button) => button.dataset.key.split(" ").includes(key) && button.checkVisibility(),
  );
  if (!match) return;
  event.preventDefault();
  match.click();
}

function render({ model, el }) {
  const root = Object.assign(document.createElement("div"), { className: "rw" });
  root.dataset.lmSuppressShortcuts = "true";
  el.append(root);
  // The stills that follow the widgets in a notebook are not needed.
  document.documentElement.classList.add("rw-live");
  const exported = isExported();

  const replies = new Map();
  const ask = (message, buffers) =>
    new Promise((resolve) => {
      replies.set(++page.calls, (reply) => {
        if (reply.file) deliver(reply, reply.buffers[0]);
        resolve(reply);
      });
      try {
        model.send({ id: page.calls, ...message }, undefined, buffers);
      } catch {
        // The kernel has been shut down. No reply comes, which is how a lost connection is noticed.
      }
    });
  let afterCue;
  const hear = (reply, buffers) => {
    if (reply.taken) return (afterCue = takeCue(reply.taken));
    afterCue?.();
    afterCue = null;
    replies.get(reply.id)?.({ ...reply, buffers });
    replies.delete(reply.id);
  };
  // Nothing waits for a reply that a cut may have swallowed. If it does come, its file is still delivered.
  const giveUp = ({ detail: lastCall }) => replies.forEach((settle, id) => id <= lastCall && settle({ problem: LOST }));

  // A panel that edits a file says which version of it is on show.
  const versionShown = () => {
    const version = root.querySelector(":scope > [data-version]")?.dataset.version;
    return version ? { version: Number(version) } : {};
  };

  let unanswered = 0;
  // Resolves to what was wrong, if anything.
  async function call(handler, values, extra) {
    // A click that waited out a lost connection would land on a game that has moved on.
    if (page.lost || exported) return LOST;
    root.ariaBusy = String(++unanswered > 0);
    const reply = await ask({ handler, arguments: { ...versionShown(), ...values }, ...extra });
    root.ariaBusy = String(--unanswered > 0);
    return reply.problem;
  }
  const callAs = (json, values, extra) => {
    const [handler, fixed] = JSON.parse(json);
    return call(handler, { ...values, ...fixed }, extra);
  };

  async function upload(input, file = input.files[0]) {
    const most = Number(input.dataset.most);
    input.value = "";
    // The pieces of two files would be mixed up.
    if (!file || root.uploading || page.lost || exported) return;
    if (file.size > most) return call("too_large", { name: file.name, size: file.size, most });
    // The file is for what was on show when it was chosen, though another heist may be open by the time it is there.
    const [json, shown] = [input.dataset.upload, versionShown()];
    root.uploading = true;
    const stopped = await sendPieces(file, ask);
    root.uploading = false;
    if (stopped) return call("not_sent", { name: file.name, why: stopped });
    return callAs(json, { name: file.name, ...shown }, { uploaded: true });
  }
  const stopDrops = watchDrops(root, upload);

  root.addEventListener("click", (event) => {
    const target = event.target.closest("[data-do]:not(form)");
    if (!target) return;
    event.preventDefault();
    // The second click of a double click would take a second turn or a second card.
    if (event.detail > 1 && !("repeat" in target.dataset)) return;
    if (target.form && target.type === "submit") submit(target.form, target.dataset.do);
    else callAs(target.dataset.do, {});
  });

  async function submit(form, json) {
    if (form.sending) return;
    form.sending = true;
    const sent = formValues(form);
    const problem = await callAs(json, sent);
    form.sending = false;
    if (problem || "keep" in form.dataset) return;
    for (const control of form.querySelectorAll("[name]")) {
      if (!(control.name in sent) || valueOf(control) === sent[control.name]) settle(control);
    }
  }

  root.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.target.dataset.do) submit(event.target, event.target.dataset.do);
  });
  const sendField = watchFields(root, callAs, versionShown);
  root.addEventListener("change", ({ target }) => target.dataset.upload && upload(target));
  watchGrids(root, call);
  if (!exported) watchRounds(root, model, call);
  root.addEventListener("click", copyTable);

  const drawCharts = exported ? stillCharts(root, model) : chartKeeper(root, model, () => loadPlotly(ask));
  const drawLayers = layerKeeper(root, model, ask, exported);
  const drawMaps = mapKeeper(root, callAs);
  const drawSketch = sketchKeeper(root, callAs, versionShown);
  let shown;
  function draw(html = model.get("html"), changes = undefined) {
    rehearseSoon();
    if (html === shown) return;
    const focused = document.activeElement;
    const hadFocus = root.contains(focused);
    for (const change of changes ?? changesFor(root, html)) change();
    shown = html;
    // Another tab has taken the field away. The kernel saves what was typed, or shows it with the reason.
    if (hadFocus && !focused.isConnected && focused.edit?.version && focused.nodeName !== "SELECT") sendField(focused);
    drawLayers();
    drawMaps();
    drawSketch();
    // A new prompt takes the focus, unless something is being typed.
    const prompt = [...root.querySelectorAll("[data-focus]")].find((each) => !each.offered && each.checkVisibility());
    if (prompt) {
      prompt.offered = true;
      if (!document.activeElement?.typing || !document.activeElement.matches("textarea, [type=text]")) prompt.focus();
    } else if (hadFocus && !root.contains(document.activeElement)) {
      const home = root.querySelector("section") ?? root;
      home.tabIndex = -1;
      home.focus({ preventScroll: true });
    }
    drawCharts();
  }

  const onKey = (event) => pressKey(root, event);
  document.addEventListener("keydown", onKey);
  document.addEventListener("rw-cut", giveUp);
  model.on("msg:custom", hear);
  model.on("change:html", () => draw());
  model.on("change:layers", () => (drawLayers(), drawMaps()));
  model.on("change:charts", drawCharts);
  const panel = { root, ask, draw };
  if (!exported) rehearsing.add(panel);
  draw();
  const stopWatching = root.querySelector("[data-heartbeat]") && !exported ? watchConnection(ask) : null;
  greet(root, call);
  root.addEventListener("click", (event) => {
    if (event.target.closest("[data-theme-switch]")) window.refereeSwitchTheme?.();
  });
  return () => {
    document.removeEventListener("keydown", onKey);
    document.removeEventListener("rw-cut", giveUp);
    rehearsing.delete(panel);
    stopWatching?.();
    stopDrops();
  };
}

export default { render };
