// Shows a citation's passages in a card. Without scripts, a citation is a link to them in the list of sources.
const card = document.getElementById("card");
const [closer, content, toList] = card.children;
let current = null; // The citation whose passages are showing.
let pinned = false; // A click, a tap or the keyboard opened the card, so it outlasts the pointer.
let timer;

function show(cite, pin) {
  hide();
  const passages = cite.dataset.passages.split(" ").map((id) => document.getElementById(id));
  const source = passages[0].closest("li").querySelector(".source");
  content.replaceChildren(...[source, ...passages].map((element) => element.cloneNode(true)));
  for (const copy of content.children) copy.removeAttribute("id");
  for (const copy of content.querySelectorAll(".back, .in-print")) copy.remove();
  toList.href = cite.hash;
  [current, pinned] = [cite, pin];
  cite.setAttribute("aria-expanded", "true");
  cite.setAttribute("aria-describedby", "card");
  cite.closest(".cited").classList.add("shown");
  card.hidden = false;
  card.scrollTop = 0;
  place(cite);
}

function place(cite) {
  const line = [...cite.getClientRects()].at(-1);
  if (getComputedStyle(card).position === "fixed") {
    // On a phone the card is a sheet, which must not cover the statement.
    scrollBy(0, Math.max(0, line.bottom + 16 - card.getBoundingClientRect().top));
    return;
  }
  const cited = cite.closest(".cited").getBoundingClientRect();
  const above = cited.top - card.offsetHeight - 6;
  const fitsBelow = cited.bottom + card.offsetHeight + 12 < innerHeight;
  const left = Math.min(line.left - 24, document.documentElement.clientWidth - card.offsetWidth - 12);
  card.style.setProperty("--top", `${scrollY + (fitsBelow || above < 0 ? cited.bottom + 6 : above)}px`);
  card.style.setProperty("--left", `${scrollX + Math.max(12, left)}px`);
}

function hide() {
  clearTimeout(timer);
  current?.setAttribute("aria-expanded", "false");
  current?.removeAttribute("aria-describedby");
  current?.closest(".cited").classList.remove("shown");
  [current, pinned, card.hidden] = [null, false, true];
}

function dismiss() {
  if (card.contains(document.activeElement)) current.focus({ preventScroll: true });
  hide();
}

// The delay lets the pointer cross the text, and other citations, on its way to the card.
function soon(action) {
  clearTimeout(timer);
  if (!pinned) timer = setTimeout(action, current ? 250 : 60);
}

for (const cite of document.querySelectorAll(".cite")) {
  cite.setAttribute("aria-haspopup", "dialog");
  cite.setAttribute("aria-expanded", "false");
  cite.onpointerenter = (event) => event.pointerType === "mouse" && soon(() => show(cite, false));
  cite.onpointerleave = () => soon(hide);
  cite.onfocus = () => cite.matches(":focus-visible") && show(cite, true);
  cite.onclick = (event) => {
    event.preventDefault();
    show(cite, true);
    card.focus({ preventScroll: true });
  };
}
card.onpointerenter = () => clearTimeout(timer);
card.onpointerleave = () => soon(hide);
closer.onclick = dismiss;

// The list shows the passage, with the focus on the link that leads back to this very citation.
toList.onclick = (event) => {
  event.preventDefault();
  const passage = document.querySelector(current.hash);
  const back = passage.querySelector(`.back [href="#${current.id}"]`);
  passage.closest("details").open = true;
  location.hash = passage.id;
  hide();
  passage.scrollIntoView();
  back.focus();
};

// The card stands at the end of the page, so Tab must leave it by way of its citation.
card.onkeydown = (event) => {
  const stops = [...card.querySelectorAll("button, a, [tabindex]")];
  const ends = event.shiftKey ? [card, stops[0]] : [stops.at(-1)];
  if (event.key !== "Tab" || !ends.includes(document.activeElement)) return;
  if (event.shiftKey) event.preventDefault();
  dismiss();
};
document.addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
for (const type of ["click", "focusin"]) {
  document.addEventListener(type, (event) => event.target.closest("#card, .cite") || hide());
}
document.querySelector(".hint")?.removeAttribute("hidden");
