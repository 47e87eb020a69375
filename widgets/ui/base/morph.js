// Change a live tree to match new HTML in place, so that focus, scrolling and half-typed text survive.

// By attributes, since `dataset` and `classList` make an object for each node that is asked.
const keyOf = (node) =>
  node.nodeType === 1
    ? `${node.nodeName}|${node.getAttribute("data-id") ?? node.getAttribute("name") ?? node.getAttribute("class")?.trim().split(" ", 1)[0] ?? ""}`
    : "#";

// Attributes that the page sets for itself.
const OWN = new Set(["data-problem", "data-picked", "data-pending"]);
const CONTROLS = new Set(["INPUT", "SELECT", "TEXTAREA"]);

// The changes, as functions to call in order. Finding them is most of the work, and can be done ahead.
function changesFor(root, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  offerCopying(template.content);
  const changes = [];
  morphChildren(root, template.content, changes);
  return changes;
}

function morphChildren(live, wanted, changes) {
  const fresh = [];
  const stillWanted = new Map();
  for (let node = wanted.firstChild; node; node = node.nextSibling) {
    const key = keyOf(node);
    fresh.push([node, key]);
    stillWanted.set(key, (stillWanted.get(key) ?? 0) + 1);
  }
  let cursor = live.firstChild;
  const drop = () => {
    changes.push(cursor.remove.bind(cursor));
    cursor = cursor.nextSibling;
  };
  for (const [node, key] of fresh) {
    stillWanted.set(key, stillWanted.get(key) - 1);
    let found = cursor && keyOf(cursor);
    while (cursor && found !== key && (found === "#" || !stillWanted.get(found))) {
      drop();
      found = cursor && keyOf(cursor);
    }
    if (found === key) {
      morphNode(cursor, node, changes);
      cursor = cursor.nextSibling;
    } else {
      changes.push(live.insertBefore.bind(live, node, cursor));
    }
  }
  while (cursor) drop();
}

function morphNode(live, wanted, changes) {
  if (live.isEqualNode(wanted)) return;
  if (live.nodeType !== 1) {
    changes.push(() => (live.nodeValue = wanted.nodeValue));
  } else if (live.hasAttribute("data-chart")) {
    changes.push(() => (live.style.height = wanted.style.height));
  } else if (live.hasAttribute("data-layer") && wanted.hasAttribute("data-layer")) {
    morphAttributes(live, wanted, changes);
  } else if (live.parked && wanted.hasAttribute("data-spot")) {
    // It is off the edge of a map: see off_screen.js.
    morphAttributes(live, wanted, changes);
    changes.push(() => (live.parked = [...wanted.childNodes]));
  } else if (live.parked) {
    // With no spot, nothing would ever fill it again.
    changes.push(() => live.replaceWith(wanted));
  } else {
    const its = CONTROLS.has(live.nodeName) ? [] : changes;
    morphAttributes(live, wanted, its);
    morphChildren(live, wanted, its);
    if (its !== changes) changes.push(() => changeControl(live, its));
  }
}

function morphAttributes(live, wanted, changes) {
  // An element can name more attributes that the page sets for itself.
  const its = live.getAttribute("data-own")?.split(" ") ?? [];
  for (const name of live.getAttributeNames()) {
    const own = OWN.has(name) || (name === "open" && live.nodeName === "DETAILS") || its.includes(name);
    if (!own && !wanted.hasAttribute(name)) changes.push(() => live.removeAttribute(name));
  }
  for (const name of wanted.getAttributeNames()) {
    const value = wanted.getAttribute(name);
    if (live.getAttribute(name) !== value && !its.includes(name)) changes.push(() => live.setAttribute(name, value));
  }
}

function changeControl(live, changes) {
  const [before, chosen] = [drawnValue(live), live.nodeName === "SELECT" && live.value];
  for (const change of changes) change();
  const redrawn = drawnValue(live) !== before;
  // What is typed stays until the kernel has taken it.
  const unsaved = live.typing && (live.form?.sending || ("change" in live.dataset && live.value !== live.saved));
  const outdated = live !== document.activeElement || (live.value === live.saved && live.value.trim() !== drawnValue(live));
  if (redrawn && !unsaved && outdated) settle(live);
  else if (!live.typing && (redrawn || "change" in live.dataset)) settle(live);
  else if (chosen && [...live.options].some((option) => option.value === chosen)) live.value = chosen;
}

function drawnValue(control) {
  if (control.nodeName === "SELECT") return control.querySelector("option[selected]")?.value;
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
