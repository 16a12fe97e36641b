// Builds elements. A string always becomes text, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Marks an element as a node's, in its colour. The golden angle keeps neighbours' hues apart. */
export function owned(element, node) {
  element.dataset.node = node.member.number;
  element.classList.add('owned');
  element.classList.toggle('down', !node.up);
  element.style.setProperty('--hue', (147.5 + node.member.number * 137.5) % 360);
  return element;
}
