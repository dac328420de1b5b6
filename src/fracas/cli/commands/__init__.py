"""The subcommands of `fracas`."""
