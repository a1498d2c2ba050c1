"use strict";
// Every row is already in the page. This only shows and hides rows, and never writes markup.

const ROWS_A_STEP = 25;
// In the order of a row's tags. One tag must match all three, so that "rules" and "false accept"
// find the false accepts of rules and not those of another verifier.
const TAG_FILTERS = ["verifier", "direction", "reason"];

const normalised = (text) => text.toLowerCase().replace(/\s+/g, " ");

class Row {
  #text;

  constructor(element) {
    this.element = element;
    this.facts = JSON.parse(element.dataset.facts);
  }

  valuesOf(filter) {
    return this.facts[filter] ?? this.facts.tags.map((tag) => tag[TAG_FILTERS.indexOf(filter)]);
  }

  matches({ search, ...wanted }) {
    const fits = (tag) => TAG_FILTERS.every((name, at) => !wanted[name] || wanted[name] === tag[at]);
    const has = ([name, value]) => !value || this.valuesOf(name).includes(value);
    return (
      this.facts.tags.some(fits) &&
      Object.entries(wanted).every(has) &&
      (!search || this.text.includes(search))
    );
  }

  // As it was written: each formula's source is there beside its MathML.
  get text() {
    this.#text ??= normalised(writtenText(this.element));
    return this.#text;
  }
}

function writtenText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.localName === "math") return "";
  let text = "";
  for (let child = node.firstChild; child; child = child.nextSibling) text += writtenText(child);
  return text;
}

class RowBrowser {
  constructor(element) {
    this.element = element;
    this.form = element.querySelector(".filters");
    this.selects = [...this.form.querySelectorAll("select")];
    this.more = element.querySelector(".more");
    this.rows = Array.from(element.querySelectorAll(".row"), (row) => new Row(row));

    for (const select of this.selects) {
      const values = new Set(this.rows.flatMap((row) => row.valuesOf(select.name)));
      values.delete("");
      for (const value of [...values].sort()) select.add(new Option(value, value));
      select.parentElement.hidden = !values.size;
    }
    this.form.addEventListener("input", () => this.filter());
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("reset", (event) => {
      event.preventDefault();
      this.choose({});
    });
    this.more.addEventListener("click", () => this.goTo(this.limit));
    element.querySelector("[name=source-view]").addEventListener("change", (event) => {
      element.classList.toggle("show-source", event.target.checked);
    });
    element.querySelector(".controls").hidden = false;
    this.filter();
  }

  choose(wanted) {
    for (const select of this.selects) {
      const value = wanted[select.name] ?? "";
      select.value = value;
      // The figures count rows that a sample may lack.
      if (select.value !== value) select.add(new Option(value, value, false, true));
    }
    this.form.elements.search.value = "";
    this.filter();
  }

  filter() {
    const wanted = Object.fromEntries(new FormData(this.form));
    wanted.search = normalised(wanted.search).trim();
    for (const select of this.selects) select.classList.toggle("chosen", select.value !== "");
    this.matching = this.rows.filter((row) => row.matches(wanted)).map((row) => row.element);
    this.element.querySelector("output").value =
      `${this.matching.length.toLocaleString("en")} of ${this.rows.length.toLocaleString("en")} rows`;
    this.show(ROWS_A_STEP);
  }

  show(limit) {
    this.limit = limit;
    const shown = new Set(this.matching.slice(0, limit));
    for (const { element } of this.rows) element.hidden = !shown.has(element);
    this.more.hidden = this.matching.length <= limit;
  }

  goTo(index) {
    if (index >= this.limit) this.show(this.limit + ROWS_A_STEP);
    this.matching[index].querySelector("summary").focus();
  }

  step(by) {
    const from = this.matching.indexOf(document.activeElement.closest(".row"));
    const to = from < 0 ? 0 : from + by;
    if (!this.matching[to]) return;
    if (from >= 0) this.matching[from].open = false;
    this.goTo(to);
    this.matching[to].open = true;
    this.matching[to].scrollIntoView();
  }

  // A link or a cell names filters in its own data attributes and in those of its table row.
  follow(link) {
    this.choose({ ...link.closest("tr")?.dataset, ...link.dataset });
    this.element.scrollIntoView();
    this.element.focus({ preventScroll: true });
  }
}

const browsers = new Map();
for (const section of document.querySelectorAll(".data:has(.filters)")) {
  const browser = new RowBrowser(section.querySelector(".browser"));
  browsers.set(section, browser);
  section.addEventListener("click", (event) => {
    const link = event.target.closest(".browse");
    if (link) browser.follow(link);
  });
}

const KEYS = new Map([
  ["/", (browser) => browser.form.elements.search.focus()],
  ["j", (browser) => browser.step(1)],
  ["k", (browser) => browser.step(-1)],
]);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("select, [type=search]");
  if (!KEYS.has(event.key) || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const isInView = (section) => section.getBoundingClientRect().bottom > innerHeight / 3;
  const section = event.target.closest(".data") ?? [...browsers.keys()].find(isInView);
  if (!browsers.has(section)) return;
  event.preventDefault();
  KEYS.get(event.key)(browsers.get(section));
});
