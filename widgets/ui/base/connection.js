// Notice a dropped link or a dead kernel, which would otherwise leave a page that looks alive, and catch up afterwards.

const PING_MS = 2000;
const PATIENCE_MS = 6000;
const LOST = "The connection is lost.";

function showLost(lost) {
  page.lost = lost;
  document.querySelector(".rw-lost")?.remove();
  if (!lost) return;
  const banner = Object.assign(document.createElement("div"), { className: "rw rw-lost", role: "alert" });
  banner.textContent = document.querySelector("[data-greet]")
    ? "The connection is lost, so this may be out of date. It will catch up by itself."
    : "The connection is lost. Everything shown here is saved. Waiting for it to come back; " +
      "if the referee command has stopped, start it again.";
  document.body.append(banner);
}

function watchConnection(ask) {
  let [waited, sent, answered] = [0, 0, 0];

  async function ping() {
    // A cut swallows whatever is on its way. So after a silence, the kernel sends its drawings before its answer.
    const [number, call, again] = [++sent, page.calls, waited > 0];
    const { problem } = await ask({ ping: true, again });
    if (problem || number < answered) return;
    // The kernel answers in order, so an earlier ping was lost, and clicks may have been lost with it.
    if (number > answered + 1) document.dispatchEvent(new CustomEvent("rw-cut", { detail: call }));
    answered = number;
    // A page that is being left has told its kernel to end.
    if (number < sent || window.refereeLeaving) return;
    waited = 0;
    if (page.lost) showLost(false);
  }

  const timer = setInterval(() => {
    if (waited % PATIENCE_MS === 0) ping();
    waited += PING_MS;
    if (waited > PATIENCE_MS && !page.lost) showLost(true);
    if (waited > 2 * PATIENCE_MS + PING_MS) window.refereeLoadAgain?.(() => page.lost);
  }, PING_MS);
  return () => clearInterval(timer);
}
