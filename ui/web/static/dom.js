// Describes elements and patches the page to match. Strings only ever become text
// nodes and attribute values, so nothing that a program prints can become markup.

/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Props */
/** @typedef {{tag: string, props: Props, children: Child[]}} Tree */
/** @typedef {Tree | Element | string} Child */
/** @typedef {Child | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Content */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, Tree>} What each element was last made to match. */
const described = new WeakMap();

/**
 * Describes an element. Classes may follow the tag: "button.primary".
 * @param {string} selector
 * @param {Props} [props]
 * @param {...Content} content
 * @returns {Tree}
 */
export function h(selector, props = {}, ...content) {
  const [tag, ...classes] = selector.split(".");
  if (props.class) classes.push(String(props.class));
  return { tag, props: { ...props, class: classes.join(" ") || undefined }, children: flatten(content) };
}

/** @param {Content[]} content @param {Child[]} [into] */
function flatten(content, into = []) {
  for (const item of content) {
    if (Array.isArray(item)) flatten(item, into);
    else if (typeof item === "number") into.push(String(item));
    else if (item) into.push(item);
  }
  return into;
}

/** @type {WeakMap<object, Map<string, Tree>>} */
const remembered = new WeakMap();

/**
 * Builds a tree once for an owner and a key. Given the same tree again, render passes over it.
 * @param {object} owner @param {string} key @param {() => Tree} build
 */
export function once(owner, key, build) {
  const trees = remembered.get(owner) ?? new Map();
  if (!trees.has(key)) remembered.set(owner, trees.set(key, build()));
  return /** @type {Tree} */ (trees.get(key));
}

/**
 * Makes a parent's children match, keeping elements where it can, so that focus,
 * scrolling and transitions survive.
 * @param {Element} parent
 * @param {...Content} content
 */
export function render(parent, ...content) {
  const children = flatten(content);
  const present = [...parent.childNodes];
  children.forEach((child, index) => {
    const old = present[index];
    const node = match(parent, old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @param {Element} parent @param {ChildNode | undefined} old @param {Child} child @returns {Node} */
function match(parent, old, child) {
  if (child instanceof Element) return child;
  if (typeof child === "string") return old instanceof Text && old.data === child ? old : new Text(child);
  const before = old && described.get(old);
  if (old && before === child) return old;
  const reusable = old instanceof Element && before?.tag === child.tag && before.props.key === child.props.key;
  const inSVG = child.tag === "svg" || parent.namespaceURI === SVG;
  const element = reusable ? old : inSVG ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
  const previous = reusable ? before.props : {};
  // Children come first, since a select takes only a value that one of its options has.
  const chosen = element instanceof HTMLSelectElement && element.value;
  render(element, child.children);
  // Options are patched in their places, so the chosen one may have become another.
  if (element instanceof HTMLSelectElement && chosen && element.value !== chosen)
    assign(element, "value", child.props.value ?? chosen);
  for (const name of Object.keys({ ...previous, ...child.props })) {
    if (previous[name] !== child.props[name]) assign(element, name, child.props[name]);
  }
  described.set(element, child);
  return element;
}

/** @param {Element} element @param {string} name @param {Props[string]} value */
function assign(element, name, value) {
  if (name === "key") return;
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  // The content security policy forbids the style attribute, but not the property.
  else if (name === "style" || name === "value") Reflect.set(element, name, value ?? "");
  else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/** @param {number} count @returns {number[]} 0, 1, ... below count. */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}
