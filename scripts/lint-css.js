// Checks the style sheets given against CSS's grammar: syntax, property names and their values.
"use strict";

const css = require("css-tree");
const fs = require("fs");

for (const file of process.argv.slice(2)) {
  const complain = (line, message) => {
    console.error(`${file}:${line}: ${message}`);
    process.exitCode = 1;
  };
  const sheet = css.parse(fs.readFileSync(file, "utf8"), {
    positions: true,
    onParseError: (error) => complain(error.line, error.message),
  });
  for (const { property, value, loc } of css.findAll(sheet, (node) => node.type === "Declaration")) {
    if (property.startsWith("--")) continue;
    // A value with var() in it is known only in the browser.
    const error = css.generate(value).includes("var(") ? css.lexer.checkPropertyName(property)
      : css.lexer.matchProperty(property, value).error;
    if (error) complain(loc.start.line, error.message);
  }
}
