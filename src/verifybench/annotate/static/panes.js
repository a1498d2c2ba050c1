// The row's three texts, and their folds. The server has escaped all the HTML that is set here.

import { call } from "./api.js";

const row = document.getElementById("row");

export function showRow(task, html) {
  row.innerHTML = html;
  row.dataset.task = task ?? "";
  // Answers stand at the end, in a worked reference too.
  for (const scroller of row.querySelectorAll(".reference .scroller, .completion .scroller")) {
    scroller.scrollTop = scroller.scrollHeight;
  }
  scrollTo(0, 0);
  focusCompletion();
}

export function focusCompletion() {
  row.querySelector(".completion .scroller")?.focus({ preventScroll: true });
}

export function completionFold() {
  return row.querySelector(".completion .fold");
}

async function unfold(fold) {
  const content = fold.lastElementChild;
  if (!fold.dataset.loaded) {
    const { field } = fold.closest(".pane").dataset;
    try {
      const path = `text/${row.dataset.task}/${field}?end=${fold.dataset.end}`;
      content.innerHTML = (await call("GET", path)).html;
      fold.dataset.loaded = true;
    } catch (error) {
      content.textContent = `${error.message} Close this and open it again.`;
    }
  }
  // Keep the reader where the text that they were reading begins.
  const scroller = fold.closest(".scroller");
  const [box, view] = [fold, scroller].map((element) => element.getBoundingClientRect());
  scroller.scrollTop += box.bottom - view.top - view.height * 0.7;
}

// Toggle events don't bubble, so they are caught on the way down.
row.addEventListener("toggle", ({ target }) => target.open && unfold(target), true);
