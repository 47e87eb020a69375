// Change a live tree to match new HTML in place, so that focus, scrolling and half-typed text survive.

// By attributes, since `dataset` and `classList` make an object for each node that is asked.
const keyOf = (node) =>
  node.nodeType === 1
    ? `${node.nodeName}|${node.getAttribute("data-id") ?? node.getAttribute("name") ?? node.getAttribute("class")?.trim().split(" ", 1)[0] ?? ""}`
    : "#";

// Attributes that the page sets for itself.
const OWN = new Set(["data-problem", "data-picked", "data-pending"]);
const CONTROLS = new Set(["INPUT", "SELECT", "TEXTAREA"]);

function morphChildren(live, wanted) {
  const fresh = [];
  const stillWanted = new Map();
  for (let node = wanted.firstChild; node; node = node.nextSibling) {
    const key = keyOf(node);
    fresh.push([node, key]);
    stillWanted.set(key, (stillWanted.get(key) ?? 0) + 1);
  }
  let cursor = live.firstChild;
  for (const [node, key] of fresh) {
    stillWanted.set(key, stillWanted.get(key) - 1);
    let found = cursor && keyOf(cursor);
    while (cursor && found !== key && (found === "#" || !stillWanted.get(found))) {
      const spent = cursor;
      cursor = cursor.nextSibling;
      found = cursor && keyOf(cursor);
      spent.remove();
    }
    if (found === key) {
      morphNode(cursor, node);
      cursor = cursor.nextSibling;
    } else {
      live.insertBefore(node, cursor);
    }
  }
  while (cursor) {
    const spent = cursor;
    cursor = cursor.nextSibling;
    spent.remove();
  }
}

function morphNode(live, wanted) {
  if (live.isEqualNode(wanted)) return;
  if (live.nodeType !== 1) {
    if (live.nodeValue !== wanted.nodeValue) live.nodeValue = wanted.nodeValue;
    return;
  }
  if (live.hasAttribute("data-chart")) {
    live.style.height = wanted.style.height;
    return;
  }
  if (live.hasAttribute("data-layer") && wanted.hasAttribute("data-layer")) {
    live.dataset.layer = wanted.dataset.layer;
    return;
  }
  // An element can name more attributes that the page sets for itself.
  const its = live.getAttribute("data-own")?.split(" ") ?? [];
  const isControl = CONTROLS.has(live.nodeName);
  const before = isControl && drawnValue(live);
  for (const name of live.getAttributeNames()) {
    const own = OWN.has(name) || (name === "open" && live.nodeName === "DETAILS") || its.includes(name);
    if (!own && !wanted.hasAttribute(name)) live.removeAttribute(name);
  }
  for (const name of wanted.getAttributeNames()) {
    const value = wanted.getAttribute(name);
    if (live.getAttribute(name) !== value && !its.includes(name)) live.setAttribute(name, value);
  }
  // See off_screen.js.
  live.spot &&= undefined;
  if (live.parked) {
    live.parked = [...wanted.childNodes];
    return;
  }
  const chosen = live.nodeName === "SELECT" && live.value;
  morphChildren(live, wanted);
  if (!isControl) return;
  const redrawn = drawnValue(live) !== before;
  // What is typed stays until the kernel has taken it.
  const unsaved = live.typing && (live.form?.sending || ("change" in live.dataset && live.value !== live.saved));
  const outdated = live !== document.activeElement || (live.value === live.saved && live.value.trim() !== drawnValue(live));
  if (redrawn && !unsaved && outdated) settle(live);
  else if (!live.typing && (redrawn || "change" in live.dataset)) settle(live);
  else if (chosen && [...live.options].some((option) => option.value === chosen)) live.value = chosen;
}

function drawnValue(control) {
  if (control.nodeName === "SELECT") return [...control.options].find((option) => option.defaultSelected)?.value;
  return control.type === "checkbox" ? control.defaultChecked : control.defaultValue;
}

// Show what the kernel drew, in place of what was typed.
function settle(control) {
  control.typing = false;
  control.edit = control.saved = control.sent = undefined;
  delete control.parentElement?.dataset.pending;
  delete control.parentElement?.dataset.problem;
  if (control.type === "checkbox") control.checked = control.defaultChecked;
  else if (control.nodeName === "SELECT") control.value = drawnValue(control) ?? control.options[0]?.value;
  else if (control.type !== "file" && control.value !== control.defaultValue) {
    control.value = control.defaultValue;
    if (control.dataset.cell && control === document.activeElement) control.select();
  }
}

function morph(root, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  offerCopying(template.content);
  morphChildren(root, template.content);
}
