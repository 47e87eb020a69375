// Picking where to divert a patrol sends the form, with the rounds that have been typed beside it.

// Every panel loads this module, and one listener serves them all.
if (!window.refereeMenus) {
  window.refereeMenus = true;
  document.addEventListener("change", ({ target }) => {
    if (target.matches?.(".rw .divert-form select") && target.value) target.form.requestSubmit();
  });
}
