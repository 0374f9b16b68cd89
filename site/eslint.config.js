import js from "@eslint/js";

export default [
  { ignores: ["public"] },
  js.configs.recommended,
  // tsc knows which names exist.
  { rules: { "no-undef": "off", "no-empty": ["error", { allowEmptyCatch: true }], eqeqeq: "error", "prefer-const": "error" } },
  // These files share one scope, so a name may be used in another.
  { files: ["assets/**/*.js"], languageOptions: { sourceType: "script" }, rules: { "no-unused-vars": ["error", { vars: "local" }] } },
];
