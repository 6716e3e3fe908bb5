// Every node of the page is made here, and a string always becomes text: nothing is ever parsed as markup.

export type Child = Node | string | false | null | undefined;
type Attribute = string | number | boolean | undefined | ((event: Event) => void);
type Attributes = Record<string, Attribute>;

/** A function is a listener for the event of that name; `false` and `undefined` leave an attribute out. */
function filled<E extends Element>(element: E, attributes: Attributes, children: (Child | Child[])[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | Child[])[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function refill(element: Element, ...children: (Child | Child[])[]): void {
  element.replaceChildren();
  filled(element, {}, children);
}

export function classes(flags: Record<string, unknown>): string {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

export function button(text: string, title: string, click: (event: Event) => void): HTMLButtonElement {
  return html("button", { type: "button", title, "aria-label": title, click }, text);
}

/** Brings an element into sight inside its panel. `scrollIntoView` would move the whole page too. */
export function reveal(element: Element | null | undefined): void {
  const scroller = element?.closest(".scroller");
  if (!element || !scroller) return;
  const inner = element.getBoundingClientRect();
  const outer = scroller.getBoundingClientRect();
  const shift = (start: number, size: number, room: number, margin: number): number =>
    start >= margin && start + size <= room ? 0 : start - Math.max(margin, (room - size) / 2);
  scroller.scrollBy(
    shift(
      inner.left - outer.left,
      Math.min(inner.width, scroller.clientWidth / 2),
      scroller.clientWidth,
      scroller.clientWidth / 4,
    ),
    shift(inner.top - outer.top, inner.height + 16, scroller.clientHeight, 44),
  );
}
