// Without this script the page is whole; it adds the filters, and helps links into closed conversations.
for (const panel of document.querySelectorAll("[data-filters]")) {
  const list = document.getElementById(panel.dataset.filters);
  const items = [...list.querySelectorAll("[data-item]")];
  const search = panel.querySelector("input");
  const menus = [...panel.querySelectorAll("select")];
  let texts;

  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) texts ??= items.map((item) => item.textContent.toLowerCase());
    let shown = 0;
    items.forEach((item, index) => {
      const chosen = (menu) => !menu.value || item.dataset[menu.name].split("\n").includes(menu.value);
      item.hidden = !(menus.every(chosen) && words.every((word) => texts[index].includes(word)));
      if (!item.hidden) shown += 1;
    });
    panel.querySelector("output").value = `${shown} of ${items.length} shown`;
  };

  panel.addEventListener("input", apply);
  panel.hidden = items.length === 0;
  apply();
}

/** Shows the element `id`, though a filter hides its conversation or that is closed. */
function reveal(id) {
  const target = document.getElementById(id);
  const item = target?.closest("[data-item]");
  if (!item) return;
  if (item.hidden) {
    const panel = document.querySelector(`[data-filters="${item.parentElement.id}"]`);
    for (const control of panel.querySelectorAll("input, select")) control.value = "";
    panel.dispatchEvent(new Event("input"));
  }
  item.open = true;
  target.scrollIntoView();
}

addEventListener("click", (event) => reveal(event.target.closest("a")?.hash.slice(1)));
addEventListener("hashchange", () => reveal(location.hash.slice(1)));
reveal(location.hash.slice(1));
