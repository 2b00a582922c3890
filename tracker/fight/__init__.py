"""A fight's state, the events that change it and the questions that rules ask."""
