"""What can lie over the panes. Their keys come through the desk, like all others."""
