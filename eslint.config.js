import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "sheetlab-demo/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
