// Change a live tree to match new HTML in place, so that focus, scrolling and half-typed text survive.

const keyOf = (node) =>
  node.nodeType === 1
    ? `${node.nodeName}|${node.dataset.id ?? node.getAttribute("name") ?? node.classList[0] ?? ""}`
    : "#";

// Attributes that the page sets for itself.
const OWN = new Set(["data-problem", "data-picked", "data-pending"]);

function morphChildren(live, wanted) {
  const fresh = [...wanted.childNodes];
  const stillWanted = new Map();
  for (const key of fresh.map(keyOf)) stillWanted.set(key, (stillWanted.get(key) ?? 0) + 1);
  let cursor = live.firstChild;
  for (const node of fresh) {
    const key = keyOf(node);
    stillWanted.set(key, stillWanted.get(key) - 1);
    while (cursor && keyOf(cursor) !== key && (cursor.nodeType !== 1 || !stillWanted.get(keyOf(cursor)))) {
      const spent = cursor;
      cursor = cursor.nextSibling;
      spent.remove();
    }
    if (cursor && keyOf(cursor) === key) {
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
  if ("chart" in live.dataset) {
    live.style.height = wanted.style.height;
    return;
  }
  if ("layer" in live.dataset && "layer" in wanted.dataset) {
    live.dataset.layer = wanted.dataset.layer;
    return;
  }
  // An element can name more attributes that the page sets for itself.
  const its = live.dataset.own?.split(" ") ?? [];
  const isControl = live.matches("input, select, textarea");
  const before = isControl && drawnValue(live);
  for (const { name } of [...live.attributes]) {
    const own = OWN.has(name) || (name === "open" && live.nodeName === "DETAILS") || its.includes(name);
    if (!own && !wanted.hasAttribute(name)) live.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (live.getAttribute(name) !== value && !its.includes(name)) live.setAttribute(name, value);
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
