// Checks the table's JavaScript against `browserslist` in package.json.
// Built-in methods after ES2022 are refused by `lib` in tsconfig.json.

import compat from "eslint-plugin-compat";

export default [
  compat.configs["flat/recommended"],
  {
    languageOptions: { ecmaVersion: 2022 },
    settings: { lintAllEsApis: true },
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "StaticBlock", message: "Static blocks need Safari 16.4." },
      ],
    },
  },
];
