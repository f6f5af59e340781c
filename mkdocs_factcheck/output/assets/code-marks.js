// A highlighter in the browser, such as highlight.js, rewrites each code block and erases the marks in it.
// This notes which characters were marked, and marks them again.
{
  const textNodesOf = (element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    return nodes;
  };

  const noteMark = (code, mark) => {
    const before = new Range();
    before.setStart(code, 0);
    before.setEndBefore(mark);
    const start = before.toString().length;
    return { template: mark.cloneNode(), start, end: start + mark.textContent.length };
  };

  // Split the text nodes at the two offsets, and return those in between.
  const textNodesBetween = (code, start, end) => {
    const between = [];
    let nodeEnd = 0;
    for (const node of textNodesOf(code)) {
      const nodeStart = nodeEnd;
      nodeEnd += node.length;
      if (nodeEnd <= start || nodeStart >= end) continue;
      if (nodeEnd > end) node.splitText(end - nodeStart);
      between.push(nodeStart < start ? node.splitText(start - nodeStart) : node);
    }
    return between;
  };

  // The highlighter's own elements may cut a mark into pieces. The first keeps the id, and the last the icon.
  const restoreMark = (code, { template, start, end }) => {
    const nodes = textNodesBetween(code, start, end);
    for (const node of nodes) {
      const piece = template.cloneNode();
      if (node !== nodes[0]) for (const name of ["id", "tabindex"]) piece.removeAttribute(name);
      if (node !== nodes.at(-1)) piece.classList.remove("fc-last");
      node.replaceWith(piece);
      piece.append(node);
    }
  };

  for (const code of document.querySelectorAll("pre > code:has(.fc-mark)")) {
    const text = code.textContent;
    const marks = [...code.querySelectorAll(".fc-mark")].map((mark) => noteMark(code, mark));
    const restore = () => {
      if (code.querySelector(".fc-mark") || code.textContent !== text) return;
      for (const mark of marks) restoreMark(code, mark);
    };
    new MutationObserver(restore).observe(code, { childList: true });
  }
}
