// Not a module: it must run before the first paint, or a dark page would flash light.
{
  const root = document.documentElement.dataset;
  const device = matchMedia("(prefers-color-scheme: dark)");
  const choose = () => (root.theme = localStorage.getItem("theme") || (device.matches ? "dark" : "light"));
  choose();
  device.addEventListener("change", choose);

  addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    localStorage.setItem("theme", root.theme === "dark" ? "light" : "dark");
    choose();
  });
}
