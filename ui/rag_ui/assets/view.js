// Shows the HTML that view.py rendered, and reports what the user does with it. Opening a
// citation and copying happen here, so neither waits for a server that is busy answering.

// What the user has opened or ticked, by view key. It outlives a view's redrawing.
const memories = (window.ragViews ??= new Map());

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".view");
  if (!memories.has(data.key)) memories.set(data.key, { ticks: new Map() });
  const memory = memories.get(data.key);
  const send = (name, value) => setTriggerValue("action", { name, value });

  if (root.drawn !== data.html) redraw(root, data.html, memory);
  showTicks(root, data.picked, memory.ticks);
  if (data.download && data.download.id !== memory.downloaded) {
    memory.downloaded = data.download.id;
    save(data.download);
  }
  watchMap(root, send);

  root.onclick = ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const { action, value, paper, copy } = button.dataset;
    button.closest(".menu")?.removeAttribute("open");
    if (action) send(action, value ?? "");
    else if (copy !== undefined) copyText(button, copy);
    else if (paper) {
      memory.open = identify(button);
      openSource(root, button);
      root.querySelector(".reader").scrollIntoView({ block: "nearest" });
    } else if (button.matches(".close")) closeSource(root, memory);
  };
  root.onchange = ({ target }) => {
    // Streamlit keeps only the last of several quick events, so each carries all unconfirmed ticks.
    memory.ticks.set(target.value, target.checked);
    send("tick", JSON.stringify(Object.fromEntries(memory.ticks)));
  };
  root.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    const menu = root.querySelector(".menu[open]");
    if (menu) {
      menu.open = false;
      menu.querySelector("summary").focus();
    } else closeSource(root, memory);
  };
  for (const menu of root.querySelectorAll(".menu")) {
    menu.addEventListener("focusout", closeMenu);
  }
}

function closeMenu({ currentTarget, relatedTarget }) {
  if (!currentTarget.contains(relatedTarget)) currentTarget.open = false;
}

function identify(element) {
  return element.id || JSON.stringify([element.className, element.dataset]);
}

function find(root, identity) {
  return [...root.querySelectorAll("button, input")].find((each) => identify(each) === identity);
}

function redraw(root, html, memory) {
  const focused = root.getRootNode().activeElement;
  const unfolded = [...root.querySelectorAll("details[id][open]")].map((each) => each.id);
  const anchor = () => root.querySelector("[data-anchor]");
  const place = anchor()?.dataset.anchor;
  root.innerHTML = root.drawn = html;
  // Another list, or another page of one, is read from its start.
  if (place && place !== anchor()?.dataset.anchor) anchor()?.scrollIntoView({ block: "nearest" });
  for (const each of root.querySelectorAll("details[id]")) each.open = unfolded.includes(each.id);
  if (focused) find(root, identify(focused))?.focus({ preventScroll: true });
  if (memory.open !== null) {
    const opener = find(root, memory.open) ?? root.querySelector(".opened [data-paper]");
    if (opener) openSource(root, opener);
  }
}

function openSource(root, opener) {
  for (const each of root.querySelectorAll("button[data-paper]")) {
    each.setAttribute("aria-expanded", each === opener);
  }
  for (const article of root.querySelectorAll(".reader article")) {
    article.hidden = article.dataset.of !== opener?.dataset.paper;
    if (!article.hidden) highlight(article, JSON.parse(opener.dataset.spans));
  }
}

function highlight(article, spans) {
  for (const mark of article.querySelectorAll("mark")) {
    const at = Number(mark.dataset.start);
    mark.classList.toggle("on", spans.some(([start, end]) => start <= at && at < end));
  }
  const first = article.querySelector("mark.on");
  if (first) first.parentElement.scrollTop = first.offsetTop - 80;
}

function closeSource(root, memory) {
  root.querySelector('[aria-expanded="true"]')?.focus();
  memory.open = null;
  openSource(root, null);
}

function showTicks(root, picked, unconfirmed) {
  for (const [id, ticked] of unconfirmed) {
    if (picked.includes(id) === ticked) unconfirmed.delete(id);
  }
  for (const box of root.querySelectorAll("input[type=checkbox]")) {
    box.checked = unconfirmed.get(box.value) ?? picked.includes(box.value);
  }
}

async function copyText(button, text) {
  button.label ??= button.textContent;
  button.textContent = await navigator.clipboard.writeText(text).then(
    () => "Copied",
    () => "The browser refused to copy",
  );
  setTimeout(() => (button.textContent = button.label), 2000);
}

function save({ name, base64 }) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
