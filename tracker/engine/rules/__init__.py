"""What rules are written with: questions, commands, phases, life and durations."""
