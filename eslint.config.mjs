import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const page = "crates/callward-lab/src/report/templates/*.js";

export default defineConfig(
  globalIgnores(["**/target", "**/dist", "**/.venv"]),
  js.configs.recommended,
  { linterOptions: { reportUnusedDisableDirectives: "error" } },
  { ignores: [page], languageOptions: { globals: globals.node } },
  { files: [page], languageOptions: { globals: globals.browser, sourceType: "script" } },
  { files: ["bench/node"], languageOptions: { sourceType: "commonjs" } },
  // It also holds functions that it sends to the browser.
  { files: ["tests/reports/*.js"], languageOptions: { globals: globals.browser, sourceType: "commonjs" } },
  {
    files: ["typescript/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
