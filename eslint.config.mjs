import { readFileSync } from "node:fs";

import js from "@eslint/js";
import globals from "globals";

// The scripts that have no types are listed once, in tsconfig.json. The workers have their own, in tsconfig.worker.json.
const untyped = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8")).exclude;

export default [
  { ignores: [...untyped, "!templates/*/worker.js"] },
  {
    files: ["templates/**/*.js"],
    languageOptions: {
      ecmaVersion: 2021,
      sourceType: "script",
      globals: { ...globals.browser, felt: "readonly", MiniSearch: "readonly", rummy: "readonly" },
    },
    rules: { ...js.configs.recommended.rules, eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["templates/app/**/*.js"], languageOptions: { sourceType: "module" } },
  // The pad's arithmetic may know of no screen and no storage.
  { files: ["templates/pad/core/*.js"], rules: { "no-restricted-globals": ["error", ...Object.keys(globals.browser)] } },
];
