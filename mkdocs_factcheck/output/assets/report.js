{
  const filters = document.querySelector(".fc-filters");
  const findings = [...document.querySelectorAll(".fc-report .fc-finding")];

  filters?.removeAttribute("hidden");
  filters?.addEventListener("change", () => {
    const choices = [...filters.querySelectorAll("select")].filter((select) => select.value);
    for (const finding of findings) {
      finding.hidden = choices.some(({ name, value }) => finding.dataset[name] !== value);
    }
    for (const group of document.querySelectorAll(".fc-group")) {
      group.hidden = !group.querySelector(".fc-finding:not([hidden])");
    }
    const shown = findings.filter((finding) => !finding.hidden).length;
    filters.querySelector("[role=status]").textContent = choices.length ? `${shown} of ${findings.length}` : "";
  });
}
