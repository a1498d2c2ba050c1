// Choosing a label, saving it, and moving on only once the server has it on disk.

import { call } from "./api.js";
import { completionFold, focusCompletion, showRow } from "./panes.js";

const POLL_MS = 3000;
// The same button again this soon after it changed the row is a slip, meant for the row before.
const SLIP_MS = 400;

const byId = (id) => document.getElementById(id);
const choiceButtons = [...byId("choices").querySelectorAll("button")];

let screen = null;
let draft = {};
let busy = false;
let problem = null;
let poll = null;
let lastPress = { button: null, ignoredUntil: 0 };

async function send(path, body, failure) {
  if (busy) return;
  busy = true;
  clearTimeout(poll);
  if (path === "label") byId("saved").textContent = "Saving…";
  try {
    show(await call("POST", path, body));
    if (body) lastPress.ignoredUntil = performance.now() + SLIP_MS;
  } catch (error) {
    problem = error.isRefusal
      ? { failure, error, action: "Continue", resume: load }
      : { failure, error, action: "Try again", resume: () => send(path, body, failure) };
  }
  busy = false;
  draw();
  // Only an idle page asks again by itself, and never over a message about a label.
  if (screen && !screen.task && (!problem || path === "next")) poll = setTimeout(load, POLL_MS);
}

function load() {
  return send("next", undefined, "Can't load a row.");
}

function show(next) {
  if (next.task !== screen?.task || next.html !== screen.html) showRow(next.task, next.html);
  screen = next;
  problem = null;
  const { answer_type, answer_subtype } = next.withdrawn ?? {};
  draft = { answer_type, answer_subtype };
}

function choose({ name, value }) {
  if (name === "correct") draft.correct = JSON.parse(value);
  else if (name === "answer_subtype") draft[name] = draft[name] === value ? null : value;
  else if (draft.answer_type !== value) draft = { correct: draft.correct, answer_type: value };

  if (draft.correct === null) draft = { correct: null };
  draw();
  if (draft.correct === null || (draft.correct !== undefined && draft.answer_type)) {
    send("label", { task: screen.task, label: { ...draft } }, "Not saved.");
  }
}

function draw() {
  byId("problem").hidden = !problem;
  if (problem) {
    byId("problem-title").textContent = problem.failure;
    byId("problem-detail").textContent = problem.error.message;
    byId("resume-name").textContent = problem.action;
  }
  if (!screen) return;

  const { name, role, done, left, task, last, withdrawn } = screen;
  byId("name").textContent = name;
  byId("role").textContent = role;
  byId("bar").value = done / (done + left || 1);
  byId("count").textContent = `${done.toLocaleString()} done, ${left.toLocaleString()} left`;
  byId("thinking").disabled = !completionFold();
  byId("undo").disabled = !last;
  byId("choices").disabled = !task;
  byId("prompt").textContent = task ? prompt() : "";
  if (problem) byId("saved").textContent = "";
  else if (withdrawn) byId("saved").textContent = "Undone. Label it again.";
  else byId("saved").textContent = last ? `Saved: ${last.words}` : "";

  for (const button of choiceButtons) {
    const chosen = draft[button.name];
    button.setAttribute("aria-pressed", chosen !== undefined && String(chosen) === button.value);
    if (button.dataset.type) button.hidden = button.dataset.type !== draft.answer_type;
  }
}

function prompt() {
  if (draft.answer_type) return "Subtype, if you like:";
  if (typeof draft.correct === "boolean") return "Now choose the reference's answer type.";
  return "Choose the reference's answer type, and your verdict.";
}

function onPress(button, act) {
  button.addEventListener("click", ({ detail: byPointer }) => {
    if (busy || (button === lastPress.button && performance.now() < lastPress.ignoredUntil)) return;
    lastPress = { button, ignoredUntil: 0 };
    act(button);
    // Otherwise the space bar would press this button again on the next row.
    if (byPointer) focusCompletion();
  });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("guide").open) return;
  // A layout with no Latin letters has the shortcuts where a Latin one does.
  const typed = /^[^ -~]$/u.test(event.key) ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  const key = typed.toLowerCase();
  const button =
    key === "enter" && problem
      ? byId("resume")
      : document.querySelector(`[data-key="${CSS.escape(key)}"]:not([hidden])`);
  if (button) {
    event.preventDefault();
    if (!event.repeat) button.click();
  } else if (key === "escape" && !busy) {
    draft = {};
    draw();
  }
}

for (const button of choiceButtons) onPress(button, choose);
onPress(byId("undo"), () => send("undo", { task: screen.last.task }, "Not undone."));
onPress(byId("resume"), () => problem.resume());
byId("thinking").addEventListener("click", () => completionFold().toggleAttribute("open"));
byId("source").addEventListener("click", () => {
  byId("source").setAttribute("aria-pressed", document.body.classList.toggle("show-source"));
});
byId("help").addEventListener("click", () => byId("guide").showModal());
byId("close-guide").addEventListener("click", () => byId("guide").close());
addEventListener("keydown", onKey);
// Another person's link, pasted into this tab.
addEventListener("hashchange", () => location.reload());
load();
