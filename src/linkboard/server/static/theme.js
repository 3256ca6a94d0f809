/**
 * Light or dark, as chosen or else as the system has it. This is no module, so that it runs before
 * anything is drawn.
 */
{
  const KEY = "linkboard:theme";
  const root = document.documentElement;
  const isSystemDark = matchMedia("(prefers-color-scheme: dark)");

  const applyTheme = () => {
    root.dataset.theme = isSystemDark.matches ? "dark" : "light";
    // A browser that refuses storage throws here, and keeps the system's theme.
    try {
      root.dataset.theme = JSON.parse(localStorage.getItem(KEY) ?? "null") || root.dataset.theme;
    } catch {}
  };

  applyTheme();
  isSystemDark.addEventListener("change", applyTheme);
  addEventListener("click", ({ target }) => {
    if (target !== document.getElementById("theme")) return;
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    try {
      localStorage.setItem(KEY, JSON.stringify(root.dataset.theme));
    } catch {}
  });
}
