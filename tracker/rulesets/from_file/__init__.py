"""The rules of any game that is defined in a file, such as `d20` and `basic`."""
