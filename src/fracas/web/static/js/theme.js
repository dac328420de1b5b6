// Not a module, so that it runs before the page is first painted.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const applyTheme = () => {
    let stored = null;
    try {
      stored = localStorage.getItem("fracas.theme");
    } catch {
      // Site storage is blocked.
    }
    document.documentElement.dataset.theme = stored ?? (dark.matches ? "dark" : "light");
  };
  dark.addEventListener("change", applyTheme);
  applyTheme();
}
