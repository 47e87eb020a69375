// Tell the players' screen which phone this is, and which character it picked last time.

function greet(root, call) {
  const key = root.querySelector("[data-greet]")?.dataset.greet;
  if (!key) return;
  const phone = localStorage.getItem("referee-phone") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  localStorage.setItem("referee-phone", phone);
  // A tab remembers its own pick, and a new tab takes up the browser's last.
  call("greet", { phone, remembered: sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "" });
  root.addEventListener("click", (event) => {
    const choice = event.target.closest("[data-remember]");
    if (choice) for (const store of [sessionStorage, localStorage]) store.setItem(key, choice.dataset.remember);
  });
}
