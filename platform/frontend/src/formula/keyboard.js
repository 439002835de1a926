// Only what the grammar reads is offered, as a key or as a shortcut.

const GREEK = "alpha beta gamma delta epsilon theta lambda mu pi rho sigma tau phi omega".split(" ");
const FUNCTIONS = "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan ln log exp".split(" ");

export const SHORTCUTS = {
  ...Object.fromEntries([...GREEK, ...FUNCTIONS].map((name) => [name, `\\${name}`])),
  sqrt: "\\sqrt{#?}",
  abs: "\\left|#?\\right|",
  inf: "\\infty",
  "*": "\\cdot",
  "<=": "\\le",
  ">=": "\\ge",
  "!=": "\\ne",
};

const key = (latex, insert = latex) => ({ latex, insert });
const small = (latex, insert) => ({ ...key(latex, insert), class: "small" });
const call = (name) => small(`\\${name}`, `\\${name}\\left(#0\\right)`);
const variable = (name) => key(name.replace(/_(.+)/, "_{$1}"));
const column = (rows, row) => `\\begin{pmatrix}${Array(rows).fill(row).join("\\\\")}\\end{pmatrix}`;
const MOVES = ["[left]", "[right]", { label: "[backspace]", width: 1 }, { label: "[hide-keyboard]", width: 1 }];

/** Ten keys a row fill a phone's width. */
export function layouts({ variables, language, size }) {
  const [first, second, third, fourth] = [...new Set([...variables, "\\pi", "e", "i", "!"])].map(variable);
  const [height = 2, width = 1] = size ?? [];
  const [or, and] = language === "fr" ? ["ou", "et"] : ["or", "and"];
  const word = (text) => ({ label: text, insert: `\\text{ ${text} }`, class: "small" });
  const inverse = (name) => ({ ...call(`arc${name}`), latex: `\\scriptstyle\\${name}^{-1}` });
  const numbers = [
    [first, second, "7", "8", "9", small("\\frac{#@}{#?}"), key("("), key(")"), small("\\sqrt{#0}"), small("\\left|#0\\right|")],
    [third, fourth, "4", "5", "6", key("\\times"), small("#@^2", "#@^{2}"), small("#@^{#?}"), small("e^{#0}"), call("ln")],
    [key("<"), key(">"), "1", "2", "3", key("-"), call("sin"), call("cos"), call("tan"), key("\\pi")],
    [key("="), key(";"), "0", language === "fr" ? key(",", "{,}") : key("."), small("#@_{#?}"), key("+"), ...MOVES],
  ];
  const sets = [
    [...["\\le", "\\ge", "\\ne", "\\pm", "\\infty", "\\cup", "\\setminus", "\\mathbb{R}"].map((one) => key(one)), word(or), word(and)],
    [...["\\lbrack", "\\rbrack", "\\lbrace", "\\rbrace", ";", "\\emptyset", "!"].map((one) => key(one)), ...["sin", "cos", "tan"].map(inverse)],
    [
      { label: "(⋮)", insert: column(height, Array(width).fill("#?").join("&")) },
      small("\\sqrt[#?]{#0}"),
      small("\\log_{#?}", "\\log_{#?}\\left(#0\\right)"),
      ...["sinh", "cosh", "tanh"].map(call),
      ...MOVES,
    ],
  ];
  return [{ label: "123", rows: numbers }, { label: "≤ ∞", rows: sets }, "alphabetic", "greek"];
}
