"""The subcommands of `recprism`: each has `add_arguments` and `run`."""
