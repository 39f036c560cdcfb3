// Keeps a page current without a reload, and writes times in the reader's zone. Every form works without it.

const HEARTBEAT_MS = 20_000;
const REFRESH_GAP_MS = 500;
const SETTLE_MS = 1000;

const main = document.querySelector("main");
const stale = document.querySelector("#stale");
/** Each part as the server wrote it, so that only what changed there is touched. */
const served = new WeakMap([...main.children].map((part) => [part, part.outerHTML]));

writeLocalTimes(document);
// What a refused form came back with is the person's typing, which a refresh must keep.
for (const field of document.querySelector("[role=alert]")
  ? main.querySelectorAll("input[id], textarea")
  : []) {
  const { value } = field;
  Object.assign(field, { defaultValue: "", value });
}
if (main.dataset.live) connect(0);

function connect(failures) {
  const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/live`);
  let heard = true;
  let beats = 0;
  const heartbeat = setInterval(() => {
    if (!heard || socket.readyState !== WebSocket.OPEN) return giveUp();
    heard = false;
    socket.send("ping");
    // A host that falls silent sends no news.
    if (++beats % 3 === 0) void refresh();
  }, HEARTBEAT_MS);
  const giveUp = () => {
    clearInterval(heartbeat);
    socket.onclose = null;
    socket.close();
    void refresh();
    setTimeout(() => connect(failures + 1), Math.min(1000 * 2 ** failures, 15_000));
  };
  socket.onopen = () => {
    failures = 0;
    void refresh();
  };
  socket.onmessage = ({ data }) => {
    heard = true;
    if (data === "changed") void refresh();
  };
  socket.onclose = giveUp;
}

let wanted = false;
let refreshing = false;
document.addEventListener("visibilitychange", () => main.dataset.live && void refresh());

async function refresh() {
  wanted = true;
  if (refreshing || document.hidden) return;
  refreshing = true;
  while (wanted) {
    wanted = false;
    try {
      const response = await fetch(main.dataset.live, {
        redirect: "error",
        signal: AbortSignal.timeout(10_000),
      });
      if (response.ok) show(new DOMParser().parseFromString(await response.text(), "text/html"));
      stale.hidden = response.ok;
    } catch {
      stale.hidden = false;
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_GAP_MS));
  }
  refreshing = false;
}

function show(page) {
  document.title = page.title;
  const buttonsBefore = describeDecision();
  const parts = [...page.querySelector("main").children];
  for (const old of Array.from(main.children)) if (!parts.some(({ id }) => id === old.id)) old.remove();
  for (const [place, part] of parts.entries()) {
    const old = document.getElementById(part.id);
    const isSame = old && served.get(old) === part.outerHTML;
    if (!isSame) {
      served.set(part, part.outerHTML);
      writeLocalTimes(part);
      if (old) replaceKeepingWork(old, part);
    }
    const current = isSame ? old : part;
    if (main.children[place] !== current) main.insertBefore(current, main.children[place] ?? null);
  }
  if (buttonsBefore !== describeDecision()) pauseDecision();
}

function replaceKeepingWork(old, part) {
  const twinOf = (element) => (element === old ? part : part.querySelector(`[id="${element.id}"]`));
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  for (const element of [old, ...old.querySelectorAll("[id]")]) {
    const twin = twinOf(element);
    if (twin && element.matches("details")) twin.open = element.open;
    if (twin && element.matches("input, textarea") && element.value !== element.defaultValue)
      twin.value = element.value;
  }
  old.replaceWith(part);
  if (!focused) return;
  const twin = twinOf(focused) ?? [...part.querySelectorAll("a")].find(({ href }) => href === focused.href);
  twin?.focus({ preventScroll: true });
  twin?.setSelectionRange?.(focused.selectionStart, focused.selectionEnd);
}

/** What the buttons would do, and where they are. */
function describeDecision() {
  const decision = document.querySelector("#decision");
  return decision && `${decision.offsetTop} ${served.get(decision)}`;
}

/** A finger already on its way to one button must not land on another. */
function pauseDecision() {
  for (const button of document.querySelectorAll("#decision button")) {
    button.disabled = true;
    setTimeout(() => (button.disabled = false), SETTLE_MS);
  }
}

function writeLocalTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const isToday = at.toDateString() === new Date().toDateString();
    time.title = time.textContent;
    time.textContent = at.toLocaleString([], {
      dateStyle: isToday ? undefined : "medium",
      timeStyle: "medium",
    });
  }
}
