// Filters the findings. The choice is kept in the URL, so that it survives Back and a live reload.
{
  const filters = document.querySelector(".fc-filters");
  const selects = [...document.querySelectorAll(".fc-filters select")];
  const findings = [...document.querySelectorAll(".fc-report .fc-finding")];

  // One entry may stand for all the places of a repeated name.
  const count = (entries) => entries.reduce((sum, entry) => sum + Number(entry.dataset.count), 0);

  const applyFilters = () => {
    const chosen = selects.filter((select) => select.value);
    for (const finding of findings) {
      finding.hidden = chosen.some(({ name, value }) => finding.dataset[name] !== value);
    }
    for (const group of document.querySelectorAll(".fc-group")) {
      group.hidden = !group.querySelector(".fc-finding:not([hidden])");
    }
    const shown = findings.filter((finding) => !finding.hidden);
    const status = filters.querySelector("[role=status]");
    status.textContent = chosen.length ? `${count(shown)} of ${count(findings)}` : "";
  };

  const readUrl = () => {
    const query = new URLSearchParams(location.search);
    for (const select of selects) {
      select.value = query.get(select.name) ?? "";
      if (select.selectedIndex < 0) select.value = ""; // The last finding of that kind has been fixed.
    }
  };

  const writeUrl = () => {
    const url = new URL(location);
    for (const { name, value } of selects) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(history.state, "", url);
  };

  if (filters) {
    filters.hidden = false;
    readUrl();
    applyFilters();
    filters.addEventListener("change", () => {
      writeUrl();
      applyFilters();
    });
  }
}
