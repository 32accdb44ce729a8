"""One module for each command that is measured."""
