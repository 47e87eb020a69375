// A table pasted into the box goes in as the clipboard's HTML: its plain text breaks rows where a heading wraps.

document.addEventListener("paste", (event) => {
  const input = event.target.closest?.("[data-table-box]")?.querySelector("[type=file]");
  const html = event.clipboardData.getData("text/html");
  if (!input || event.defaultPrevented || !/<t[dh][\s>]/i.test(html)) return;
  event.preventDefault();
  const pasted = new DataTransfer();
  pasted.items.add(new File([html], "the pasted table"));
  input.files = pasted.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
