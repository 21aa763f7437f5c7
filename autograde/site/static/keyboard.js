// On a narrow screen the theme opens its two drawers by labels, which a keyboard cannot reach.

for (const label of document.querySelectorAll(".nav-overlay-icon, .toc-overlay-icon")) {
  const toggle = label.control;
  const drawer = document.querySelector(toggle.id === "__toc" ? ".toc-drawer" : ".sidebar-drawer");
  const showState = () => label.setAttribute("aria-expanded", toggle.checked);
  label.tabIndex = 0;
  label.setAttribute("role", "button");
  label.setAttribute("aria-label", toggle.id === "__toc" ? "On this page" : "Lessons and search");
  showState();
  toggle.addEventListener("change", showState);
  label.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    toggle.click();
    drawer.querySelector("a")?.focus();
  });
  drawer.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !toggle.checked) return;
    toggle.click();
    label.focus();
  });
}
