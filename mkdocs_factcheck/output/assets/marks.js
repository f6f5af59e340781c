// Opens the cards of inline marks, and steps through a page's findings.
// Material's instant navigation runs this script again for each page, while the listeners stay.
window.factcheckShowLinkedCard ??= (() => {
  const GAP = 8;
  const STICKY_HEADER = 72;
  const HOVER_DELAY = 250; // Lets the pointer cross the gap between a mark and its card.

  let card = null; // The open card.
  let anchor = null; // The element beside which it stands.
  let isPinned = false; // It stays open when the pointer leaves.
  let opener = null; // The mark or button from which Tab leads into it.
  let lastStep = null; // The card that the counter showed last.
  let wasOpenAtPress = false;
  let hideTimer;

  const counter = () => document.querySelector(".fc-counter");
  const markOf = (someCard) => document.getElementById(someCard.dataset.fc);
  const cardOf = (mark) => document.getElementById(`${mark.dataset.fc}-card`);
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

  function hide() {
    clearTimeout(hideTimer);
    if (card?.matches(":popover-open")) card.hidePopover();
    for (const piece of document.querySelectorAll(".fc-current")) piece.classList.remove("fc-current");
    card = null;
    isPinned = false;
  }

  function show(newCard, beside, { pin = false } = {}) {
    clearTimeout(hideTimer);
    if (newCard !== card) {
      hide();
      newCard.showPopover();
    }
    card = newCard;
    anchor = beside;
    isPinned ||= pin;
    place();
  }

  // The part of the page on the screen. On a phone, a wide table or a pinch makes it smaller than the
  // viewport to which fixed elements stick.
  function visibleArea() {
    const { offsetLeft: left, offsetTop: top, width, height } = visualViewport;
    return { left, top, width, right: left + width, bottom: top + height };
  }

  function placeCounter() {
    const { right, bottom } = visibleArea();
    counter()?.style.setProperty("inset", `${bottom - 2 * GAP}px auto auto ${right - 2 * GAP}px`);
    counter()?.style.setProperty("translate", "-100% -100%");
  }

  // Put the card below its anchor or above it, all of it on the screen and clear of the counter.
  // Returns whether there was room on either side.
  function place() {
    placeCounter();
    if (!card?.isConnected) return true;
    const area = visibleArea();
    const ceiling = area.top + GAP;
    const floor = counter().getBoundingClientRect().top - GAP;
    card.style.maxHeight = `${floor - ceiling}px`;
    card.style.setProperty("--fc-room", `${area.width - 2 * GAP}px`);
    const box = anchor.getBoundingClientRect();
    const below = box.bottom + GAP;
    const above = box.top - GAP - card.offsetHeight;
    const fitsBelow = below + card.offsetHeight <= floor;
    const fitsAbove = above >= ceiling;
    const top = fitsAbove && !fitsBelow ? above : below;
    const rightmost = area.right - card.offsetWidth - GAP;
    card.style.top = `${clamp(top, ceiling, floor - card.offsetHeight)}px`;
    card.style.left = `${clamp(box.left - 2 * GAP, area.left + GAP, rightmost)}px`;
    return fitsBelow || fitsAbove;
  }

  // A mark may be in a collapsed block, or in a tab that is not selected.
  function unfold(mark) {
    for (let parent = mark.parentElement; parent; parent = parent.parentElement) {
      if (parent.matches("details")) parent.open = true;
      if (parent.matches(".tabbed-block")) {
        const index = [...parent.parentElement.children].indexOf(parent);
        parent.closest(".tabbed-set").querySelectorAll(":scope > input")[index]?.click();
      } else if (parent.matches("label + .tabbed-content")) {
        parent.previousElementSibling.click();
      }
    }
  }

  // Scroll to a card's mark and open the card. A finding on no words, as in front matter, has no mark.
  function reveal(someCard) {
    const mark = markOf(someCard);
    if (!mark) return show(someCard, counter(), { pin: true });
    unfold(mark);
    mark.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    show(someCard, mark, { pin: true });
    if (!place()) {
      const distanceFromTop = mark.getBoundingClientRect().top - visibleArea().top;
      scrollBy({ top: distanceFromTop - STICKY_HEADER, behavior: "instant" });
      place();
    }
    for (const piece of document.querySelectorAll(`.fc-mark[data-fc="${mark.id}"]`)) {
      piece.classList.add("fc-current");
    }
  }

  // Findings on words come in reading order, and those with no mark last.
  function cardsWithFindings() {
    const marked = [...document.querySelectorAll(".fc-loud[id]")].map(cardOf);
    const all = document.querySelectorAll(".fc-card:not([data-findings='0'])");
    return [...new Set([...marked, ...all])];
  }

  function step(button) {
    const cards = cardsWithFindings();
    const direction = Number(button.dataset.step);
    let index = direction > 0 ? 0 : cards.length - 1;
    if (cards.includes(lastStep)) index = (cards.indexOf(lastStep) + direction + cards.length) % cards.length;
    lastStep = cards[index];

    const earlier = cards.slice(0, index).reduce((sum, other) => sum + Number(other.dataset.findings), 0);
    const status = counter().querySelector("[role=status]");
    status.textContent = `${earlier + 1} of ${status.dataset.total}`;
    reveal(lastStep);
    button.setAttribute("aria-describedby", lastStep.id);
    button.focus({ preventScroll: true }); // So that Enter steps again.
    opener = button;
  }

  function linkedCard() {
    return document.getElementById(`${location.hash.slice(1)}-card`);
  }

  function showLinkedCard() {
    placeCounter();
    if (!linkedCard()?.matches(".fc-card")) return;
    lastStep = linkedCard();
    reveal(lastStep);
    markOf(lastStep)?.focus({ preventScroll: true });
  }

  // Themes wrap tables and rewrite code after the page has loaded, which undoes the scrolling to a mark.
  function followMovedMark(mutations) {
    if (!card || card !== linkedCard()) return;
    const mark = markOf(card);
    const added = mutations.flatMap((mutation) => [...mutation.addedNodes]);
    if (mark && added.some((node) => node.contains(mark))) showLinkedCard();
  }

  function onPointerMove({ target, pointerType }) {
    if (pointerType === "touch") return;
    const mark = target.closest?.(".fc-mark");
    clearTimeout(hideTimer);
    if (mark) show(cardOf(mark), mark);
    else if (card && !isPinned && !card.contains(target)) hideTimer = setTimeout(hide, HOVER_DELAY);
  }

  function onPointerDown({ target }) {
    const mark = target.closest?.(".fc-mark");
    wasOpenAtPress = Boolean(mark) && cardOf(mark) === card;
    if (!mark && !target.closest?.(".fc-layer")) hide();
  }

  function onClick(event) {
    const { target } = event;
    const mark = target.closest?.(".fc-mark");
    if (target.matches?.("[data-step]") && counter()?.contains(target)) step(target);
    if (target.matches?.(".fc-close")) hide();
    if (!mark) return;
    show(cardOf(mark), mark, { pin: true });
    // In a link, the first tap opens the card and the second follows the link.
    if (mark.closest("a") && !wasOpenAtPress) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  function onFocus({ target }) {
    if (target.matches?.(".fc-mark")) {
      show(cardOf(target), target, { pin: true });
      opener = target;
    } else if (!target.closest?.(".fc-layer")) {
      hide();
    }
  }

  // The cards stand at the end of the page. Tab treats the open one as if it followed its opener.
  function onTab(event) {
    const links = [...card.querySelectorAll("a[href]")];
    const focused = document.activeElement;
    if (!event.shiftKey && focused === opener && links.length) {
      event.preventDefault();
      links[0].focus();
    } else if (event.shiftKey && focused === links[0]) {
      event.preventDefault();
      opener?.focus({ preventScroll: true });
    } else if (!event.shiftKey && focused === links.at(-1)) {
      opener?.focus({ preventScroll: true }); // The browser moves on from there.
    }
  }

  function onKey(event) {
    if (!card) return;
    if (event.key === "Tab") onTab(event);
    if (event.key === "Escape") {
      if (card.contains(document.activeElement)) opener?.focus({ preventScroll: true });
      hide();
    }
  }

  document.addEventListener("pointermove", onPointerMove);
  document.addEventListener("pointerdown", onPointerDown);
  document.addEventListener("click", onClick, { capture: true }); // Before instant navigation takes a link.
  document.addEventListener("focusin", onFocus);
  document.addEventListener("keydown", onKey);
  addEventListener("scroll", place, { capture: true, passive: true });
  visualViewport.addEventListener("scroll", place);
  visualViewport.addEventListener("resize", place);
  addEventListener("hashchange", showLinkedCard);
  addEventListener("load", showLinkedCard);
  new MutationObserver(followMovedMark).observe(document.body, { childList: true, subtree: true });
  return showLinkedCard;
})();

// After instant navigation there is no `load` event. The theme first has to finish with the new page.
if (document.readyState === "complete") setTimeout(window.factcheckShowLinkedCard);
