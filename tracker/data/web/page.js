"use strict";

const base = document.body.dataset.base;
const element = (id) => document.getElementById(id);
const SILENCE_BEFORE_RECONNECTING = 25000; // The server says something every 10 seconds.

let events = null;
let watchdog = null;

function connect() {
  events?.close();
  events = new EventSource(base + "events");
  events.onmessage = (message) => {
    element("offline").hidden = true;
    for (const [id, html] of Object.entries(JSON.parse(message.data))) show(id, html);
    reconnectIn(SILENCE_BEFORE_RECONNECTING);
  };
  events.onerror = () => {
    element("offline").hidden = false;
    reconnectIn(2000);
  };
  reconnectIn(SILENCE_BEFORE_RECONNECTING);
}

function reconnectIn(milliseconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(connect, milliseconds);
}

function show(id, html) {
  if (id !== "seat") {
    element(id).innerHTML = html;
    if (id === "banner") document.title = document.querySelector(".title span")?.textContent ?? "tracker";
    return;
  }
  // Dice that are half typed stay, as long as the same roll is asked for.
  const asked = () => element("seat").querySelector(".call")?.textContent;
  const field = () => element("seat").querySelector("input[name=dice]");
  const before = { asked: asked(), typed: field()?.value, hadFocus: document.activeElement === field() };
  element("seat").innerHTML = html;
  if (asked() !== before.asked) {
    element("notice").textContent = "";
    if (asked()) navigator.vibrate?.(150);
  } else if (field()) {
    field().value = before.typed;
    if (before.hadFocus) field().focus();
  }
}

async function send(request) {
  try {
    const response = await fetch(base + "input", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
    });
    element("notice").textContent = await response.text();
    return response.ok;
  } catch {
    element("notice").textContent = "That did not reach the GM. Try again.";
    return false;
  }
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const request = { ...form.dataset, ...Object.fromEntries(new FormData(form)) };
  if (event.submitter?.name) request[event.submitter.name] = event.submitter.value;
  const field = form.elements.dice;
  if (field) field.value = "";
  if (!(await send(request)) && field) field.value = request.dice;
});

document.addEventListener("click", (event) => {
  const map = event.target.closest("svg.map");
  const question = document.querySelector("[data-picks-square]")?.dataset.picksSquare;
  if (!map || !question) return;
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const [column, row] = [point.x, point.y].map((each) => Math.floor(each / map.dataset.square));
  const letters = map.dataset.columns.split(" ")[column - map.dataset.first];
  if (letters) send({ do: "propose", question, kind: "square", target: letters + row });
});

// A phone that has slept has lost its connection without knowing it.
document.addEventListener("visibilitychange", () => document.hidden || connect());
window.addEventListener("online", connect);
connect();
