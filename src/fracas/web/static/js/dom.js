// DOM construction and patching. Strings become only text nodes and attribute values.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Element, Record<string, unknown>>} */
const handlers = new WeakMap();

/** @param {Child} child @returns {Node[]} */
function toNodes(child) {
  if (Array.isArray(child)) return child.flatMap(toNodes);
  if (child === null || child === undefined || child === false || child === "") return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {string[]} classes @param {(Attributes | Child)[]} content
 */
function initElement(element, classes, content) {
  const attributes = content[0]?.constructor === Object ? content.shift() : null;
  /** @type {Record<string, unknown>} */
  const listeners = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") listeners[name] = value;
    else if (typeof value === "boolean" && name.startsWith("aria-"))
      element.setAttribute(name, `${value}`);
    else if (value === false || value === null || value === undefined) continue;
    else if (name === "class") classes.push(...[value].flat().filter(Boolean));
    else if (name === "style") element.style.cssText = String(value);
    else
      element.setAttribute(name === "key" ? "data-key" : name, value === true ? "" : String(value));
  }
  if (classes.length) element.setAttribute("class", classes.join(" "));
  handlers.set(element, listeners);
  Object.assign(element, listeners);
  element.append(...toNodes(/** @type {Child} */ (content)));
  return element;
}

/** Creates an HTML element. The attributes are optional: h("p.hint", { title }, "text").
 * @param {string} tag @param {[(Attributes | Child)?, ...Child[]]} content */
export function h(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  return initElement(document.createElement(name), classes, content);
}

/** Creates an SVG element.
 * @param {string} tag @param {[(Attributes | Child)?, ...Child[]]} content */
export function s(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  return initElement(document.createElementNS(SVG_NAMESPACE, name), classes, content);
}

/** @param {Node} node */
const getNodeKey = (node) =>
  `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/** Sets the children of `parent`, reusing existing nodes so that a remote update preserves focus,
 * typed text and a click in progress.
 * @param {Element} parent @param {Child[]} children */
export function render(parent, ...children) {
  /** @type {Map<string, Node[]>} */
  const reusable = new Map();
  for (const old of parent.childNodes) {
    const matches = reusable.get(getNodeKey(old));
    if (matches) matches.push(old);
    else reusable.set(getNodeKey(old), [old]);
  }
  const nodes = toNodes(children).map((next) => {
    const old = reusable.get(getNodeKey(next))?.shift();
    return old ? patchNode(old, next) : next;
  });
  for (const unused of reusable.values()) unused.forEach((old) => parent.removeChild(old));
  let cursor = parent.firstChild;
  for (const node of nodes) {
    if (node === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** @param {Node} old @param {Node} next */
function patchNode(old, next) {
  if (!(old instanceof HTMLElement || old instanceof SVGElement) || !(next instanceof Element)) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return old;
  }
  for (const name of old.getAttributeNames())
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  const listeners = handlers.get(next) ?? {};
  for (const name of Object.keys(handlers.get(old) ?? {})) Reflect.set(old, name, null);
  handlers.set(Object.assign(old, listeners), listeners);
  const selection = next instanceof HTMLSelectElement ? next.value : "";
  render(old, [...next.childNodes]);
  if (old instanceof HTMLSelectElement && old.value !== selection) old.value = selection;
  if (old instanceof HTMLInputElement) old.checked = next.hasAttribute("checked");
  return old;
}

/** @param {string} id */
export const getById = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector @param {ParentNode} parent @returns {HTMLElement | null} */
export const findElement = (selector, parent = document) => parent.querySelector(selector);

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;
