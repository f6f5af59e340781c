// Material's instant navigation runs this again for each page, while the listeners stay.
if (!window.factcheckMarks) {
  window.factcheckMarks = true;
  const GAP = 8;
  let open, target, current, timer;

  const markOf = (card) => document.getElementById(card.dataset.fc);
  const cardOf = (mark) => document.getElementById(`${mark.dataset.fc}-card`);

  const hide = () => {
    clearTimeout(timer);
    if (open?.matches(":popover-open")) open.hidePopover();
    open = null;
  };

  const place = () => {
    if (!open) return;
    const { clientWidth, clientHeight } = document.documentElement;
    const box = target.getBoundingClientRect();
    const above = box.top - GAP - open.offsetHeight;
    const fitsBelow = box.bottom + 2 * GAP + open.offsetHeight < clientHeight;
    open.style.top = `${fitsBelow || above < 0 ? box.bottom + GAP : above}px`;
    open.style.left = `${Math.max(GAP, Math.min(box.left - 2 * GAP, clientWidth - open.offsetWidth - GAP))}px`;
  };

  const show = (card, beside) => {
    clearTimeout(timer);
    if (card !== open) {
      hide();
      card.showPopover();
    }
    [open, target] = [card, beside];
    place();
  };

  // A mark may be in a closed block or in another tab.
  const reveal = (mark) => {
    for (let parent = mark.parentElement; parent; parent = parent.parentElement) {
      if (parent.matches("details")) parent.open = true;
      if (parent.matches(".tabbed-block")) {
        const index = [...parent.parentElement.children].indexOf(parent);
        parent.closest(".tabbed-set").querySelectorAll(":scope > input")[index]?.click();
      } else if (parent.matches("label + .tabbed-content")) {
        parent.previousElementSibling.click();
      }
    }
    mark.scrollIntoView({ block: "center", behavior: "instant" });
    mark.focus({ preventScroll: true });
    show(cardOf(mark), mark);
  };

  // Findings on words come in reading order. Those on no words, such as front matter, come last.
  const step = (button) => {
    const loud = [...document.querySelectorAll(".fc-loud[id]")].map(cardOf);
    const cards = [...new Set([...loud, ...document.querySelectorAll(".fc-card:not([data-findings='0'])")])];
    const by = Number(button.dataset.step);
    const from = cards.includes(current) ? cards.indexOf(current) : by > 0 ? -1 : 0;
    const index = (from + by + cards.length) % cards.length;
    current = cards[index];
    const status = button.parentElement.querySelector("[role=status]");
    const passed = cards.slice(0, index).reduce((sum, card) => sum + Number(card.dataset.findings), 0);
    status.textContent = `${passed + 1} of ${status.dataset.total}`;
    if (markOf(current)) reveal(markOf(current));
    else show(current, button.parentElement);
  };

  const follow = ({ target: element, type }) => {
    const mark = element.closest?.(".fc-mark");
    clearTimeout(timer);
    if (mark) show(cardOf(mark), mark);
    else if (element.closest?.(".fc-card, .fc-counter")) return;
    else if (type !== "mouseover") hide();
    // The delay lets the pointer cross the gap to the card.
    else if (open && document.activeElement !== markOf(open)) timer = setTimeout(hide, 250);
  };

  const followLink = () => {
    const mark = document.getElementById(location.hash.slice(1));
    if (mark?.matches(".fc-mark")) reveal(mark);
  };

  for (const type of ["mouseover", "focusin", "pointerdown"]) document.addEventListener(type, follow);
  document.addEventListener("click", ({ target: element }) => {
    if (element.matches?.(".fc-counter button")) step(element);
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  addEventListener("scroll", place, { capture: true, passive: true });
  addEventListener("resize", place);
  addEventListener("hashchange", followLink);
  if (document.readyState === "complete") followLink();
  else addEventListener("load", followLink);
}
