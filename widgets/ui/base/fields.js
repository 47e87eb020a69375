// Send what is typed or chosen in a field, with the target and the version that were on show when it began.

const PAUSE_MS = 1000;

function watchFields(root, callAs, versionShown) {
  const begin = (field) => (field.edit ??= { call: field.dataset.change, ...versionShown() });
  const post = (field, value) => {
    const { call, ...version } = begin(field);
    return callAs(call, { value, ...version });
  };

  async function send(field) {
    const value = valueOf(field);
    if (field.sent === value) return;
    field.sent = value;
    clearTimeout(field.saving);
    delete field.parentElement?.dataset.pending;
    const problem = await post(field, value);
    if (valueOf(field) !== value || !field.isConnected) return;
    if (!problem || field.matches("select, [type=checkbox]")) return settle(field);
    field.parentElement.dataset.problem = problem;
    // The reason has been seen, so sending it again is an edit of what is on show now.
    field.edit = field.sent = undefined;
  }

  // Prose is saved at each pause too, so that a reload cannot lose a long note.
  async function saveDraft(field) {
    const { value } = field;
    if (!field.typing || !field.isConnected) return;
    const problem = await post(field, value);
    if (field.value !== value || !field.typing) return;
    if (problem) return void (field.parentElement.dataset.problem = problem);
    delete field.parentElement.dataset.problem;
    if (value.trim() !== field.defaultValue) return settle(field);
    field.saved = value;
    field.edit = undefined;
  }

  root.addEventListener("input", ({ target }) => {
    target.typing = true;
    if (!target.dataset.change) return;
    begin(target);
    clearTimeout(target.saving);
    if ("prose" in target.dataset) target.saving = setTimeout(() => saveDraft(target), PAUSE_MS);
  });

  // A closed list changes at each key on the way to a choice. It acts on Enter, or when it is left.
  let stepping = null;
  const noteStep = ({ target }) => {
    stepping = target.nodeName === "SELECT" ? target : null;
    setTimeout(() => (stepping = null));
  };
  const pending = (field) => field.nodeName === "SELECT" && "pending" in (field.parentElement?.dataset ?? {});
  root.addEventListener("keypress", noteStep);
  root.addEventListener("focusout", ({ target }) => pending(target) && choose(target));
  const choose = (list) => (list.value === (drawnValue(list) ?? list.options[0]?.value) ? settle(list) : send(list));

  root.addEventListener("change", ({ target }) => {
    if (!target.dataset.change) return;
    if (target === stepping) target.parentElement.dataset.pending = "";
    else send(target);
  });

  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape" && target.typing) settle(target);
    else if (key === "Enter" && pending(target)) choose(target);
    else if (key === "Enter" && target.matches("[data-problem] > input[data-change]")) send(target);
    else return key !== "Enter" && noteStep(event);
    event.preventDefault();
  });
  return send;
}
