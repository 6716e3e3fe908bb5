// What the reader has chosen is kept after the '#' of the address, so that a link opens the same view.

type Name = "run" | "step" | "plot" | "lang" | "theme";

let settings = new URLSearchParams(location.hash.slice(1));
let timer = 0;

export function setting(name: Name): string | null {
  return settings.get(name);
}

export function settingList(name: Name): string[] {
  return settings.getAll(name);
}

export function remember(name: Name, ...values: string[]): void {
  settings.delete(name);
  for (const value of values) settings.append(name, value);
  // Browsers refuse to change the address as fast as a key repeats.
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState(null, "", `#${settings}`), 100);
}

export function onNavigation(listener: () => void): void {
  addEventListener("hashchange", () => {
    settings = new URLSearchParams(location.hash.slice(1));
    listener();
  });
}
