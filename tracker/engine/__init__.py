"""What every game is built on: state, events, questions, phases and stepping."""
