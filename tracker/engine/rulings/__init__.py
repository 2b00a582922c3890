"""What a GM's command does, whether it is typed in play or prepared as a line of `do`."""
