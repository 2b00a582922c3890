// It must run in Chromium 68 and iOS 13, so it is ES2017: no `?.`, `??` or `event.submitter`.
"use strict";

const base = document.body.dataset.base;
const element = (id) => document.getElementById(id);
const first = (selector) => document.querySelector(selector);
const all = (selector) => Array.from(document.querySelectorAll(selector));

// In milliseconds.
const SILENCE = 5000; // The server says something every 2 seconds.
const RETRY = 1000;
const SETTLING = 600; // A tap so soon after a new question was meant for the old one.

// ---- The connection ----

const shown = {}; // The HTML of each part.
let events = null;
let reconnecting = null;
let watchdog = null;
let isGone = false; // The GM has made a new address.

function connect() {
  disconnect();
  if (document.hidden || isGone) return; // A browser has few connections for all its tabs.
  let hasHeard = false;
  events = new EventSource(base + "events");
  events.onmessage = (message) => {
    hasHeard = true;
    setOffline("");
    show(JSON.parse(message.data));
    watch();
  };
  events.onerror = () => {
    disconnect();
    if (!hasHeard) checkAddress();
    reconnecting = setTimeout(connect, RETRY);
  };
  watch();
}

function disconnect() {
  if (events) events.close();
  clearTimeout(reconnecting);
  clearTimeout(watchdog);
}

function watch() {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    setOffline("Out of touch with the GM. Trying again…");
    connect();
  }, SILENCE);
}

async function checkAddress() {
  setOffline("Out of touch with the GM. Trying again…");
  const response = await request("page.css", { method: "HEAD" });
  if (response.status !== 404) return;
  isGone = true;
  disconnect();
  setOffline("This address is no longer in use. Ask your GM for the new one.");
}

// Returns the status and the text. The status is 0 if no whole reply came in time.
async function request(name, options) {
  const control = new AbortController();
  const timer = setTimeout(() => control.abort(), SILENCE);
  try {
    const usual = { signal: control.signal, credentials: "same-origin" };
    const response = await fetch(base + name, Object.assign(usual, options));
    return { status: response.status, text: await response.text() };
  } catch (error) {
    return { status: 0, text: "" };
  } finally {
    clearTimeout(timer);
  }
}

function setOffline(text) {
  element("offline").textContent = text;
  element("offline").hidden = !text;
  lock();
}

// ---- Showing ----

const asked = () => (first(".call") ? first(".call").dataset.question : "");
let settling = null;
let answered = ""; // The question that this page has answered. It may stay up for a moment.

function show(parts) {
  const changed = Object.keys(parts).filter((id) => parts[id] !== shown[id]);
  for (const id of changed) {
    shown[id] = parts[id];
    if (id === "seat") showSeat(parts[id]);
    else element(id).innerHTML = parts[id];
  }
  if (!changed.length) return;
  if (changed.includes("receipt") && !outbox) element("notice").textContent = "";
  document.title = first(".title span") ? first(".title span").textContent : "tracker";
  lock();
  layOut();
}

// What is typed, picked or unfolded stays for as long as the same question is open.
function showSeat(html) {
  const question = asked();
  const before = new Map(all("#seat [data-key]").map((each) => [each.dataset.key, each]));
  const focused = document.activeElement;
  element("seat").innerHTML = html;
  if (asked() !== question) {
    if (!outbox) element("notice").textContent = "";
    if (asked() && navigator.vibrate) navigator.vibrate(150);
    settle();
    return;
  }
  for (const field of all("#seat [data-key]")) {
    const old = before.get(field.dataset.key);
    if (!old) continue;
    if (field.tagName === "DETAILS") field.open = old.open;
    else field.value = old.value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
    if (old === focused) field.focus();
  }
}

function settle() {
  clearTimeout(settling);
  settling = setTimeout(() => {
    settling = null;
    lock();
  }, SETTLING);
}

function lock() {
  element("seat").disabled = Boolean(outbox || settling) || !element("offline").hidden;
  const closes = first("[data-closes]") ? first("[data-closes]").dataset.closes : "";
  if (asked()) first(".call").classList.toggle("closed", [answered, closes].includes(asked()));
}

// ---- The television ----

const WAYS_TO_FIT = ["small", "brief", "columns"];
const LAST_RESORTS = ["bare", "barest"];
const overflows = (box) => box.scrollHeight > box.clientHeight;
let wantsSeat = false;

function layOut() {
  const isWide = window.innerWidth >= 900 && window.innerWidth > 1.2 * window.innerHeight;
  const isTv = isWide && !wantsSeat && !first(".seated");
  document.documentElement.classList.toggle("tv", isTv);
  element("sit").hidden = !first(".pick");
  for (const id of ["order", "story"]) if (id in shown) element(id).innerHTML = shown[id];
  element("order").className = element("banner").className = "";
  if (!isTv) return;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  if (element("banner").offsetHeight > 4 * rem) element("banner").className = "wordy";
  fitCards(element("order"));
  fitStory(element("story"));
}

function fitCards(order) {
  for (const start of ["", "sharing"]) {
    order.className = start;
    for (const way of WAYS_TO_FIT) if (overflows(order)) order.classList.add(way);
    if (!overflows(order)) return;
  }
  // Then the others leave: those who are out of the fight first, and then from the end.
  const others = all("#order li:not(.needed):not(.alike)");
  const isOut = (card) => card.classList.contains("out");
  const leaving = others.filter((card) => !isOut(card)).concat(others.filter(isOut));
  for (let count = 1; leaving.length && overflows(order); count++) {
    leaving.pop().classList.add("left");
    order.classList.add("short");
    first(".left-out").textContent = `and ${count} more`;
  }
  for (const way of LAST_RESORTS) if (overflows(order)) order.classList.add(way);
}

function fitStory(story) {
  while (overflows(story) && story.children.length > 1) story.firstElementChild.remove();
  // One narration that is longer than the whole box keeps its end.
  const last = story.lastElementChild;
  while (last && overflows(story) && last.textContent.length > 20) {
    last.textContent = "…" + last.textContent.slice(Math.ceil(last.textContent.length / 10));
  }
}

// ---- Inputs ----

// An input has an id and is sent until it is answered, even after a reload. It counts only once.
let outbox = null;

function store(input) {
  outbox = input;
  try {
    sessionStorage.setItem(base, JSON.stringify(input));
  } catch (error) {
    // Without storage, it only does not outlast a reload.
  }
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(base));
  } catch (error) {
    return null;
  }
}

function send(input) {
  if (element("seat").disabled) return;
  input.id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  deliver(input);
}

async function deliver(input) {
  const receiptBefore = shown.receipt;
  const headers = { "Content-Type": "application/json" };
  const post = () => request("input", { method: "POST", headers, body: JSON.stringify(input) });
  store(input);
  lock();
  element("notice").textContent = "Sending…";
  let response = await post();
  while ([0, 202, 429].includes(response.status) || response.status >= 500) {
    element("notice").textContent = response.text || "Not through yet. It is being sent again…";
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    response = await post();
  }
  store(null);
  if (response.status === 200 && input.do === "answer") answered = input.question;
  // The stream brings the receipt in full. Until it has, a refusal is shown from here.
  const hasReceipt = shown.receipt !== receiptBefore;
  element("notice").textContent = hasReceipt ? "" : response.text;
  if (response.status === 200 && input.do !== "propose") settle();
  lock();
}

// Returns the dice of a form as one would type them, or null if it is not filled in.
function typedDice(form) {
  const value = (name) => (form.elements[name] ? form.elements[name].value.trim() : "");
  const faces = Array.from(form.querySelectorAll("[name^=face]"), (each) => each.value.trim());
  if (faces.some(Boolean)) return faces.every(Boolean) ? faces.join(" ") : null;
  const more = value("more") && ` + ${value("more")} ${value("moreType")}`;
  return value("dice") ? `${value("dice")} ${value("type")}${more}`.trim() : null;
}

function submit(form, button) {
  const input = Object.assign({}, form.dataset);
  if (button && button.name) input[button.name] = button.value;
  if (form.elements.target) input.target = form.elements.target.value;
  if ("typed" in input) {
    delete input.typed;
    input.dice = typedDice(form);
    if (input.dice === null) {
      element("notice").textContent = "Fill in every die, or only what they come to.";
      return;
    }
  }
  send(input);
}

function pickSquare(map, event) {
  const tap = map.createSVGPoint();
  tap.x = event.clientX;
  tap.y = event.clientY;
  const point = tap.matrixTransform(map.getScreenCTM().inverse());
  const [column, row] = [point.x, point.y].map((each) => Math.floor(each / map.dataset.square));
  const letters = map.dataset.columns.split(" ")[column - map.dataset.first];
  if (letters) send({ do: "propose", question: asked(), kind: "square", target: letters + row });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target, null);
});

// On the elements themselves, since iOS sends the document no click from a picture.
element("seat").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  event.preventDefault();
  submit(button.form, button);
});

element("ground").addEventListener("click", (event) => {
  const map = event.target.closest("svg.map");
  if (map && first("[data-picks-square]")) pickSquare(map, event);
});

element("sit").addEventListener("click", () => {
  wantsSeat = true;
  layOut();
});

// A phone that has slept has lost its connection without knowing it.
document.addEventListener("visibilitychange", connect);
window.addEventListener("online", connect);
window.addEventListener("resize", layOut);
for (const id of ["order", "story"]) shown[id] = element(id).innerHTML;
if (stored()) deliver(stored());
layOut();
connect();
