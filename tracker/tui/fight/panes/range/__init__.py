"""The pane that pictures the battlefield."""
