// A log that has been scrolled goes back to its newest line at each step.

if (!window.refereeLogs) {
  window.refereeLogs = new MutationObserver((changes) => {
    window.refereeLogs.disconnect();
    for (const { target } of changes) target.scrollTop = 0;
  });
  // Only a scrolled log is watched, since setting its position lays the page out.
  const watch = ({ target }) => {
    if (target.matches?.(".rw [data-step]") && target.scrollTop) window.refereeLogs.observe(target, { attributeFilter: ["data-step"] });
  };
  document.addEventListener("scroll", watch, true);
}
