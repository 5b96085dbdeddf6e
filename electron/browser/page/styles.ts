const RULES = `
  select:is(:not([multiple], [size]), [size='1']:not([multiple])), ::picker(select) { appearance: base-select !important }
  ::highlight(belay-secret) { color: transparent; background-color: #444; text-shadow: none }
`;

let sheet: CSSStyleSheet | undefined;

/** A native list is a window of its own, missing from the live view; this style makes it part of the page. */
export function adoptStyles(root: Document | ShadowRoot): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(RULES);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}
