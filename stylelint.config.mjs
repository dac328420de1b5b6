// Checks the table's CSS against `browserslist` in package.json.

export default {
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/no-unsupported-browser-features": [
      true,
      {
        ignorePartialSupport: true,
        // These are cosmetic, or apply only to one kind of pointer.
        ignore: ["css-resize", "css-scrollbar", "css-touch-action", "css3-cursors"],
      },
    ],
    // The plugin has no data on these. They need Safari 16.2 and 17.5.
    "function-disallowed-list": ["color-mix", "light-dark"],
  },
};
