// Elements and numbers. Text is always set as text, since some of it comes from a student's code.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const addStyle = (rules) => document.head.append(html("style", {}, rules));

/** With a decimal comma, a true minus sign and never "−0". */
export function french(value, digits = 2, fewestDigits = digits) {
  if (Math.abs(value) >= 1e7) return value.toExponential(1).replace(".", ",").replaceAll("-", "−");
  const rounded = Number(value.toFixed(digits)) || 0;
  const options = { maximumFractionDigits: digits, minimumFractionDigits: fewestDigits };
  return rounded.toLocaleString("fr", options).replace("-", "−");
}

export const degrees = (angle) => `${french(angle, 2, 0)}°`;
export const percent = (share, digits = 2) => `${french(100 * share, digits, 0)}\u00a0%`;
export const pair = ([x, y], digits = 2) => `(${french(x, digits)}\u00a0; ${french(y, digits)})`;
