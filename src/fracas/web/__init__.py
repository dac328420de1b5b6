"""The browser table. `docs/reference/routes.md` lists its routes."""
